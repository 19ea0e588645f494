// Counts the particles in each cell, and gives each a place there in order of arrival.
#include <state/living.glsl>
#include "sort.glsl"

layout(std430) restrict buffer Counts { uint counts[]; };
layout(std430) restrict buffer Blocks { uint blocks[]; };

uniform uint block_count, sort_number; // See blocks.glsl.

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize);
    if (slot >= count) return;
    vec3 position = position_of(slot);
    motes_Point point = motes_locate(position);
    uint cell = motes_tile_start(point.tile) + motes_row_start(floor(point.at.yz)) + uint(point.at.x);
    if (!motes_finite(position) || IS_DEAD(word_of, first_slot, slot)) cell = motes_all_cells + slot % STRAY_CELLS;
    // Looking first keeps them from all queuing to write one word.
    if (cell < motes_outer_cells && blocks[block_count] != sort_number) blocks[block_count] = sort_number;
    if (cell - slice_first < slice_cells) tickets[slot] = uvec2(cell, atomicAdd(counts[cell], 1u));
}
