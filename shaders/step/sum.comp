// The number of particles in each block of cells.
#include "blocks.glsl"

void main() {
    uint begin = first_block(gl_WorkGroupID.x), end = first_block(gl_WorkGroupID.x + 1u);
    if (begin < empty_blocks()) {
        // In place of its sum, an empty block gets its last start from before, which is its greatest.
        uint block = begin + gl_LocalInvocationIndex;
        if (block < end) blocks[block] = starts[(block + 1u) * QUADS * 256u - 1u].w;
        return;
    }
    for (uint block = begin; block < end; block++) {
        uint sum = 0u, first = block * QUADS * 256u + gl_LocalInvocationIndex;
        for (uint i = 0u; i < QUADS; i++) sum += total(counts[first + 256u * i]);
        sum = group_sums(sum).y;
        if (gl_LocalInvocationIndex == 0u) blocks[block] = sum;
    }
}
