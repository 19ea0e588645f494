// Where each cell starts. It leaves the counts at zero for the next sort.
#include "blocks.glsl"

// Returns where the next block starts.
uint scan_block(uint block, uint block_start) {
    uint first = (block * 256u + gl_LocalInvocationIndex) * QUADS, own = 0u;
    uvec4 mine[QUADS];
    for (uint i = 0u; i < QUADS; i++) {
        mine[i] = counts[first + i];
        own += total(mine[i]);
    }
    uvec2 sums = block_start + group_sums(own);
    uint start = sums.x;
    for (uint i = 0u; i < QUADS; i++) {
        starts[first + i] = start + uvec4(0u, mine[i].x, mine[i].x + mine[i].y, total(mine[i]) - mine[i].w);
        start += total(mine[i]);
        counts[first + i] = uvec4(0u);
    }
    return sums.y;
}

// An empty block's starts are all 0, and may be so already.
void clear_block(uint block) {
    if (blocks[block] == 0u) return;
    for (uint i = 0u; i < QUADS; i++) starts[(block * QUADS + i) * 256u + gl_LocalInvocationIndex] = uvec4(0u);
}

void main() {
    uint begin = first_block(gl_WorkGroupID.x), end = first_block(gl_WorkGroupID.x + 1u);
    uint skipped = empty_blocks(), earlier = 0u;
    if (begin < skipped) {
        for (uint block = begin; block < end; block++) clear_block(block);
        return;
    }
    for (uint block = skipped + gl_LocalInvocationIndex; block < begin; block += 256u) earlier += blocks[block];
    uint start = group_sums(earlier).y;
    for (uint block = begin; block < end; block++) start = scan_block(block, start);
}
