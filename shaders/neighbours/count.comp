// Counts the particles in each cell, and gives each a place there in order of arrival.
#include "../store/living.glsl"
#include "sort.glsl"

layout(std430) restrict buffer Counts { uint counts[]; };

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize);
    if (slot >= count) return;
    vec3 position = position_of(slot);
    uvec3 at = uvec3(motes_search_cell(motes_search_point(position)));
    uint cell = (at.z * uint(motes_cells.y) + at.y) * motes_row_cells + at.x;
    if (!motes_finite(position) || IS_DEAD(word_of, first_slot, slot)) cell = motes_all_cells + slot % MOTES_STRAY_CELLS;
    if (cell - slice_first < slice_cells) tickets[slot] = uvec2(cell, atomicAdd(counts[cell], 1u));
}
