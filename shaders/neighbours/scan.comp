// Where each cell starts. It leaves the counts at zero for the next sort.
#include "blocks.glsl"

void main() {
    uint first = gl_GlobalInvocationID.x * QUADS, earlier = 0u, own = 0u;
    uint skipped = empty_blocks();
    if (gl_WorkGroupID.x < skipped) {
        // Its starts are all 0, and may be so already.
        if (blocks[gl_WorkGroupID.x] != 0u)
            for (uint i = 0u; i < QUADS; i++) starts[first + i] = uvec4(0u);
        return;
    }
    uvec4 mine[QUADS];
    for (uint i = 0u; i < QUADS; i++) {
        mine[i] = counts[first + i];
        own += total(mine[i]);
    }
    for (uint block = skipped + gl_LocalInvocationIndex; block < gl_WorkGroupID.x; block += 256u) earlier += blocks[block];
    uint start = group_sums(earlier).y;
    start += group_sums(own).x;
    for (uint i = 0u; i < QUADS; i++) {
        starts[first + i] = start + uvec4(0u, mine[i].x, mine[i].x + mine[i].y, total(mine[i]) - mine[i].w);
        start += total(mine[i]);
        counts[first + i] = uvec4(0u);
    }
}
