// Decodes a band of glow: see glow.glsl.
#include "collect.glsl"

uniform float step_light; // Of one step of the frame.

// Each carry was counted, but it also added one to the next channel, which is taken out here.
vec3 glow(uint pixel, uint plane) {
    uint low = frame[pixel];
    uvec3 carries = uvec3(frame[pixel + plane], frame[pixel + 2u * plane], frame[pixel + 3u * plane]);
    clear(pixel, low);
    for (uint i = 0u; i < 3u; i++) clear(pixel + (i + 1u) * plane, carries[i]);
    uvec3 high = carries - uvec3(0u, carries.r >> 11, carries.g >> 10);
    ivec3 rest = ivec3(low & 2047u, low >> 11 & 2047u, low >> 22) - ivec3(0, carries.r & 2047u, carries.g & 1023u);
    return (vec3(high) * vec3(2048.0, 2048.0, 1024.0) + vec3(rest)) * step_light;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x >= size.x || at.y >= band.y) return;
    uint pixel = uint(at.y * size.x + at.x), plane = uint(size.x * band.y);
    at.y += band.x;
    imageStore(color, at, min(vec4(glow(pixel, plane), 0.0), 6e4));
}
