// The number of particles in each block of cells.
#include "blocks.glsl"

void main() {
    if (gl_WorkGroupID.x < empty_blocks()) {
        // In place of its sum, an empty block gets its last start from before, which is its greatest.
        if (gl_LocalInvocationIndex == 0u) blocks[gl_WorkGroupID.x] = starts[(gl_WorkGroupID.x + 1u) * QUADS * 256u - 1u].w;
        return;
    }
    uint sum = 0u, first = gl_WorkGroupID.x * QUADS * 256u + gl_LocalInvocationIndex;
    for (uint i = 0u; i < QUADS; i++) sum += total(counts[first + 256u * i]);
    sum = group_sums(sum).y;
    if (gl_LocalInvocationIndex == 0u) blocks[gl_WorkGroupID.x] = sum;
}
