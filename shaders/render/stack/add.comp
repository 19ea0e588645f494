// Adds one layer's canvas to those before it, less what others hide of it.
layout(local_size_x = 16, local_size_y = 16) in;

#include <render/covers.glsl>

uniform sampler2D light, depth;
layout(binding = 0, rgba16f) uniform restrict image2D sum;
uniform float weight, exposure;
uniform uint is_first, sheet;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(sum)))) return;
    vec4 c = weight > 0.0 ? weight * vec4(vec3(exposure), 1.0) * texelFetch(light, at, 0) : vec4(0.0);
    if (motes_cover_count != 0u) c *= motes_uncovered(at, min(texelFetch(depth, at, 0).x, 1e20), sheet);
    if (is_first == 0u) c += imageLoad(sum, at);
    imageStore(sum, at, min(c, vec4(6e4, 6e4, 6e4, 1.0)));
}
