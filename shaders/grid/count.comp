// Counts the particles in each cell, and gives each a place there in order of arrival.
#include "sort.glsl"

layout(std430, binding = 7) restrict buffer Counts { uint counts[]; };

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize);
    if (slot >= count) return;
    vec3 position = position_of(slot);
    ivec3 at = motes_grid_cell(motes_grid_point(position));
    uint cell = uint((at.z * motes_cells.y + at.y) * motes_cells.x + at.x);
    if (!motes_finite(position)) cell = motes_cell_count() + slot % STRAY_CELLS;
    tickets[slot] = uvec2(cell, atomicAdd(counts[cell], 1u));
}
