// As collect.comp, for a solid picture that has four samples in each pixel.
layout(local_size_x = 16, local_size_y = 16) in;

layout(std430) restrict buffer Frame { uvec4 frame[]; };
layout(binding = 0, rgba16f) uniform restrict writeonly image2D color;
layout(binding = 1, r32f) uniform restrict writeonly image2D depth;

uniform ivec2 size;
uniform ivec2 band; // Its first row, and how many it has.

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x >= size.x || at.y >= band.y) return;
    uint pixel = uint(at.y * size.x + at.x), plane = uint(size.x * band.y);
    at.y += band.x;
    uvec4 nearness = frame[pixel], codes = uvec4(0u);
    uint nearest = max(max(nearness.x, nearness.y), max(nearness.z, nearness.w));
    if (nearest != 0u) {
        codes = frame[pixel + plane];
        frame[pixel] = frame[pixel + plane] = uvec4(0u);
    }
    vec4 red = vec4(codes & 2047u) / 2047.0, green = vec4(codes >> 11 & 2047u) / 2047.0, blue = vec4(codes >> 22) / 1023.0;
    float coverage = dot(vec4(notEqual(nearness, uvec4(0u))), vec4(0.25));
    imageStore(color, at, vec4(dot(red, red), dot(green, green), dot(blue, blue), coverage));
    imageStore(depth, at, vec4(nearest == 0u ? 1e30 : uintBitsToFloat(~nearest)));
}
