// Decodes a band of a soft picture, by laying each pixel's layers over each other: see layers.glsl.
#include <render/collect.glsl>
#include "layers.glsl"

layout(binding = 1, r32f) uniform restrict writeonly image2D depth;

uint take(uint index) {
    uint word = frame[index];
    clear(index, word);
    return word;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x >= size.x || at.y >= band.y) return;
    uint pixel = uint(at.y * size.x + at.x), plane = uint(size.x * band.y), nearest = take(pixel);
    for (uint i = 1u; i <= MOTES_OPAQUE_PLANE; i++) take(pixel + i * plane);

    vec3 light = vec3(0.0);
    float steps_in_slices = 0.0;
    vec4 open_low = vec4(1.0), open_high = vec4(1.0); // How much still shows through each of the eight samples.
    for (uint layer = 0u; layer <= MOTES_LAST_LAYER && nearest != 0u; layer++) {
        uint first = pixel + motes_layer_plane(layer) * plane, steps = take(first + 3u * plane), flags = take(first + 4u * plane);
        if (steps == 0u && flags == 0u) continue;
        vec4 sums = vec4(take(first), take(first + plane), take(first + 2u * plane), steps);
        sums += 4294967296.0 * vec4(uvec4(flags) >> uvec4(8u, 14u, 20u, 26u) & 63u);
        uint samples = layer < MOTES_FRONT_LAYERS ? flags & MOTES_ALL_SAMPLES : MOTES_ALL_SAMPLES;
        float density = sums.a / MOTES_SUM_STEPS * 8.0 / float(bitCount(samples));
        if (layer >= MOTES_FRONT_LAYERS) steps_in_slices += sums.a;
        float alpha = density > MOTES_DENSEST - 0.01 || steps_in_slices >= float(MOTES_OPAQUE_STEPS) ? 1.0 : 1.0 - exp(-density);
        vec4 low = alpha * open_low * vec4(uvec4(samples) >> uvec4(0u, 1u, 2u, 3u) & 1u);
        vec4 high = alpha * open_high * vec4(uvec4(samples) >> uvec4(4u, 5u, 6u, 7u) & 1u);
        light += sums.rgb / max(sums.a, 1.0) * dot(low + high, vec4(0.125));
        open_low -= low;
        open_high -= high;
    }
    at.y += band.x;
    imageStore(color, at, vec4(light, 1.0 - dot(open_low + open_high, vec4(0.125))));
    imageStore(depth, at, vec4(nearest == 0u ? 1e30 : uintBitsToFloat(~nearest)));
}
