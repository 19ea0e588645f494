// What the steps of the counting sort share: count, sum, scan, scatter and place, in that order.
// Those that visit particles take one section of the store at a time.
#include <behaviour/common.glsl>
#include "cells.glsl"
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer Store { uint store[]; };
layout(std430) restrict buffer Tickets { uvec2 tickets[]; }; // Cell, and place in it.

uniform uint first_slot, count, words;
uniform uint slice_first, slice_cells; // The cells that this run is for.
uniform uint window_first, window_rows; // The sorted slots that this run can write.
uniform uint slot_step, quad_step;      // In the copy, the quads to the next slot and to its next four words.

uint place_in_copy(uint slot, uint quad) {
    return slot_step * slot + quad_step * quad;
}

uint word_of(uint slot, uint word) {
    return store[word * MOTES_PLANE(count) + slot];
}

uvec4 words_of(uint slot, uvec4 which) {
    return uvec4(word_of(slot, which.x), word_of(slot, which.y), word_of(slot, which.z), word_of(slot, which.w));
}

vec3 position_of(uint slot) {
    return uintBitsToFloat(uvec3(word_of(slot, 0u), word_of(slot, 1u), word_of(slot, 2u)));
}
