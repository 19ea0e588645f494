// Darkens the creases and shadows of a solid picture, and fades its distance into the background.
#include <solid/view.glsl>

uniform sampler2D lit;
layout(binding = 0, rgba16f) uniform restrict writeonly image2D result;

uniform float focus;
uniform vec3 haze_color;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    float depth = depth_at(at);
    vec2 sum = vec2(1e-6);
    for (int i = 0; i < (depth < NOTHING ? 16 : 0); i++) {
        ivec2 other = clamp(at + ivec2(i & 3, i >> 2) - 2, ivec2(0), size - 1);
        float pixels_apart = abs(depth_at(other) - depth) * focal / depth;
        sum += vec2(texelFetch(lit, other, 0).r, 1.0) * clamp(2.0 - pixels_apart / 5.0, 0.0, 1.0);
    }
    vec4 color = color_at(at);
    float clear = mix(0.15, 1.0, exp(-0.9 * clamp(depth / focus - 1.0, 0.0, 20.0)));
    imageStore(result, at, vec4(mix(haze_color * color.a, color.rgb * sum.x / sum.y, clear), color.a));
}
