// What the two halves of the prefix sum share. A work group takes a block of SCAN_BLOCK_CELLS cells.
layout(local_size_x = 256) in;
#include <behaviour/group_sums.glsl>

layout(std430) restrict buffer Counts { uvec4 counts[]; };
layout(std430) restrict buffer Starts { uvec4 starts[]; };
layout(std430) restrict buffer Blocks { uint blocks[]; };

const uint QUADS = SCAN_BLOCK_CELLS / 4u / gl_WorkGroupSize.x; // For each invocation.

// The first blocks hold tiles away from the origin, and often no particles, so each of the first
// work groups takes several. If they have any, count.comp leaves this sort's number after the last
// block's sum.
uniform uint outer_groups, extra_blocks, sort_number;

// The first of a work group's blocks.
uint first_block(uint group) {
    return group + min(group, outer_groups) * extra_blocks;
}

// How many blocks at the start are known to be empty.
uint empty_blocks() {
    if (outer_groups == 0u) return 0u;
    return blocks[first_block(gl_NumWorkGroups.x)] == sort_number ? 0u : first_block(outer_groups);
}

uint total(uvec4 v) {
    return v.x + v.y + v.z + v.w;
}
