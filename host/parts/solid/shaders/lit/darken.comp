// Darkens the creases and shadows of a solid picture.
#include <solid/view.glsl>
#include <solid/reaching.glsl>

uniform sampler2D lit;
layout(binding = 0, rgba16f) uniform restrict writeonly image2D result;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, size))) return;
    vec2 light = motes_reaching(lit, depths, at, depth_at(at), focal);
    imageStore(result, at, color_at(at) * vec4(vec3(light.x * light.y), 1.0));
}
