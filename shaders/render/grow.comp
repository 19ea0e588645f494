// Bloom, on the way up: each size is mixed with the blur of all the smaller ones.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D source;
layout(binding = 0, rgba16f) uniform restrict image2D larger;

vec3 tap(vec2 at) {
    return textureLod(source, at, 0.0).rgb;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec2 d = 1.0 / vec2(imageSize(larger)), centre = (vec2(at) + 0.5) * d;
    vec3 sum = tap(centre - d) + tap(centre + d) + tap(centre + vec2(d.x, -d.y)) + tap(centre + vec2(-d.x, d.y));
    imageStore(larger, at, vec4(mix(imageLoad(larger, at).rgb, 0.25 * sum, 0.7), 0.0));
}
