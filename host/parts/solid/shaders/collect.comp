// Decodes a band of a solid picture that has one sample in each pixel: see solid.glsl.
#include <render/collect.glsl>

layout(binding = 1, r32f) uniform restrict writeonly image2D depth;

vec4 solid(ivec2 at, uint pixel, uint plane) {
    uint nearness = frame[pixel], code = frame[pixel + plane];
    clear(pixel, nearness);
    clear(pixel + plane, code);
    imageStore(depth, at, vec4(nearness == 0u ? 1e30 : uintBitsToFloat(~nearness)));
    vec3 root = vec3(code & 2047u, code >> 11 & 2047u, code >> 22) / vec3(2047.0, 2047.0, 1023.0);
    return nearness == 0u ? vec4(0.0) : vec4(4.0 * root * root, 1.0);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x >= size.x || at.y >= band.y) return;
    uint pixel = uint(at.y * size.x + at.x), plane = uint(size.x * band.y);
    at.y += band.x;
    imageStore(color, at, min(solid(at, pixel, plane), 6e4));
}
