// Bloom, on the way down: a blurred copy at half the size.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D source;
layout(binding = 0, rgba16f) uniform restrict writeonly image2D smaller;

uniform float ceiling; // One blinding pixel must not flood the picture.

vec3 tap(vec2 at) {
    vec3 light = max(textureLod(source, at, 0.0).rgb, 0.0);
    return light / (1.0 + max(light.r, max(light.g, light.b)) / ceiling);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec2 texel = 1.0 / vec2(imageSize(smaller)), centre = (vec2(at) + 0.5) * texel, d = 0.375 * texel;
    vec3 sum = tap(centre - d) + tap(centre + d) + tap(centre + vec2(d.x, -d.y)) + tap(centre + vec2(-d.x, d.y));
    imageStore(smaller, at, vec4(0.25 * sum, 0.0));
}
