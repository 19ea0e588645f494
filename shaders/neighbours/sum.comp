// The number of particles in each block of cells.
#include "blocks.glsl"

void main() {
    if (gl_WorkGroupID.x < empty_blocks()) return;
    uint sum = 0u, first = gl_WorkGroupID.x * QUADS * 256u + gl_LocalInvocationIndex;
    for (uint i = 0u; i < QUADS; i++) sum += total(counts[first + 256u * i]);
    sum = group_sums(sum).y;
    if (gl_LocalInvocationIndex == 0u) blocks[gl_WorkGroupID.x] = sum;
}
