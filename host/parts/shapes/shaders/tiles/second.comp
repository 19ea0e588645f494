// The second pass of soft/layers.glsl, by tiles. Sprites come from near to far, so a pixel's fragments mostly go to the
// same layer as the last. They are summed in registers, and added to the frame only when the layer changes.
#include "draw.glsl"

uint third, opaque;      // Depths, as the frame holds them.
uvec4 steps_through;     // The optical depth from the first slice through each of the first four.
uint open_layers;        // The others are behind opaque slices.
uint held_layer;
uvec4 held, held_behind; // The sums for that layer, and for the next.

void note_steps(uint layer, uint steps) {
    uvec4 counts = uvec4(lessThanEqual(uvec4(layer - MOTES_FRONT_LAYERS), uvec4(0u, 1u, 2u, 3u)));
    steps_through = min(steps_through + counts * min(steps, MOTES_OPAQUE_STEPS), MOTES_OPAQUE_STEPS);
    uvec4 is_open = uvec4(lessThan(steps_through, uvec4(MOTES_OPAQUE_STEPS)));
    open_layers = MOTES_FRONT_LAYERS + 1u + is_open.x + is_open.y + is_open.z + 2u * is_open.w;
}

void begin_pixel(uint pixel) {
    uint plane = motes_frame_plane();
    third = motes_frame[pixel + 2u * plane];
    opaque = motes_frame[pixel + MOTES_OPAQUE_PLANE * plane];
    steps_through = held = held_behind = uvec4(0u);
    held_layer = 0u;
    for (uint layer = MOTES_FRONT_LAYERS; layer < MOTES_FRONT_LAYERS + 4u; layer++)
        note_steps(layer, motes_frame[pixel + (motes_layer_plane(layer) + 3u) * plane]);
}

void end_pixel(uint pixel) {
    motes_add_to_layer(pixel, held_layer, held, MOTES_ALL_SAMPLES);
    motes_add_to_layer(pixel, held_layer + 1u, held_behind, MOTES_ALL_SAMPLES);
    note_steps(held_layer, held.a);
    note_steps(held_layer + 1u, held_behind.a);
    held = held_behind = uvec4(0u);
}

void add_fragment(uint pixel, ivec2 at, float depth, vec4 color) {
    float layer = motes_layer_at(pixel, depth, third, opaque);
    if (~floatBitsToUint(depth) + MOTES_SAME_DEPTH >= opaque && uint(layer) < open_layers) {
        float density = motes_density(color.a, 1.0), behind = density * fract(layer);
        uvec4 amounts = motes_amounts(at, depth, color.rgb, density - behind), amounts_behind = uvec4(0u);
        if (behind != 0.0) amounts_behind = motes_amounts(at, depth, color.rgb, behind);
        // Two numbers below 2^31 cannot overflow.
        uvec4 bits = held | held_behind | amounts | amounts_behind;
        if (uint(layer) != held_layer || int(bits.r | bits.g | bits.b | bits.a) < 0) end_pixel(pixel);
        held_layer = uint(layer);
        held += amounts;
        held_behind += amounts_behind;
    }
}

uvec3 horizon() {
    return uvec3(third, opaque, ~open_layers);
}

bool is_behind(uvec3 horizon, float depth, float alpha) {
    uint nearness = ~floatBitsToUint(depth);
    return nearness < horizon.y || (nearness < horizon.x && MOTES_FRONT_LAYERS + uint(motes_slice(depth)) >= ~horizon.z);
}
