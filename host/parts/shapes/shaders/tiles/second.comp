// The second pass of soft/layers.glsl, by tiles. Sprites come from near to far, so a pixel's fragments mostly go to the
// same layer as the last. They are summed in registers, and added to the frame only when the layer changes.
#include "draw.glsl"

uint third; // The third nearest depth, as the frame holds it.
uint held_layer;
uvec4 held, held_behind; // The sums for that layer, and for the next.

// Slices that are opaque hide the later ones, but for the fragments of the front layers.
void note_last_bin(uint pixel) {
    uint open = 1u, steps = 0u;
    for (uint layer = MOTES_FRONT_LAYERS; layer < MOTES_LAST_LAYER - 1u; layer++) {
        steps += min(motes_frame[pixel + (motes_layer_plane(layer) + 3u) * motes_frame_plane()], MOTES_OPAQUE_STEPS);
        open += uint(steps < MOTES_OPAQUE_STEPS);
    }
    last_bin = min(last_bin_before(farthest), max(last_bin_before(third), 3u * open));
}

void begin_pixel(uint pixel) {
    third = motes_frame[pixel + 2u * motes_frame_plane()];
    farthest = motes_frame[pixel + MOTES_OPAQUE_PLANE * motes_frame_plane()]; // The opaque depth.
    held = held_behind = uvec4(0u);
    held_layer = 0u;
    note_last_bin(pixel);
}

void end_pixel(uint pixel) {
    motes_add_to_layer(pixel, held_layer, held, MOTES_ALL_SAMPLES);
    motes_add_to_layer(pixel, held_layer + 1u, held_behind, MOTES_ALL_SAMPLES);
    held = held_behind = uvec4(0u);
}

void add_fragment(uint pixel, ivec2 at, Fragment fragment) {
    float layer = motes_layer_at(pixel, fragment.depth, fragment.slice, third, farthest);
    float density = motes_density(fragment.color.a, 1.0) * float(~floatBitsToUint(fragment.depth) + MOTES_SAME_DEPTH >= farthest);
    float behind = density * fract(layer), dither = motes_dither(at, fragment.key);
    uvec4 amounts = motes_amounts(fragment.color.rgb, density - behind, dither);
    // An amount is below 3 * 2^30, so it cannot overflow a sum that is below 2^30.
    uvec4 bits = held | held_behind;
    if (uint(layer) != held_layer || (bits.r | bits.g | bits.b | bits.a) >= 1u << 30) {
        end_pixel(pixel);
        if (held_layer >= MOTES_FRONT_LAYERS) note_last_bin(pixel);
    }
    held_layer = uint(layer);
    held += amounts;
    if (behind != 0.0) held_behind += motes_amounts(fragment.color.rgb, behind, dither);
}
