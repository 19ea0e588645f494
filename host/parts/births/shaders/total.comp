// One work group turns each block's counts into the sums of those before it, and settles how many
// are born and dropped, and how far the next kernels and the next pass must reach.
#include "ledger.glsl"
#include <behaviour/group_sums.glsl>

layout(std430) restrict buffer Blocks { uvec2 blocks[]; };
layout(std430) restrict buffer Tally { uint tally[]; }; // A store of one row: `dropped`.

uniform uint every_block; // Unless it is 0, how many were counted, and otherwise `top` were.
uniform uint part_size;

shared uint new_top;

uvec4 groups_for(uint invocations) {
    uint groups = max((invocations + 255u) / 256u, 1u), lines = (groups + 65534u) / 65535u;
    return uvec4((groups + lines - 1u) / lines, lines, 1u, 0u);
}

uint ids_before(uint block) {
    return min(capacity, block * BLOCK_IDS);
}

void main() {
    uint lane = gl_LocalInvocationIndex, counted = every_block != 0u ? every_block : top;
    uint each = (counted + 255u) / 256u, first = min(lane * each, counted), end = min(first + each, counted);
    if (lane == 0u) new_top = 1u;
    uvec2 own = uvec2(0u);
    for (uint block = first; block < end; block++) own += blocks[block];
    uvec2 free_ids = group_sums(own.x), children = group_sums(own.y);
    uint room = free_ids.y + capacity - ids_before(counted), kept = min(children.y, room), highest = 0u;

    uvec2 before = uvec2(free_ids.x, children.x);
    for (uint block = first; block < end; block++) {
        uvec2 here = blocks[block];
        if (here.x < ids_before(block + 1u) - ids_before(block) || (here.x != 0u && before.x < kept)) highest = block + 1u;
        blocks[block] = before;
        before += here;
    }
    if (kept > free_ids.y) highest = counted + (kept - free_ids.y + BLOCK_IDS - 1u) / BLOCK_IDS;
    atomicMax(new_top, highest);
    barrier();

    uint reach = ids_before(new_top);
    if (lane < MOST_SECTIONS && lane <= (capacity - 1u) / part_size)
        pass_groups[lane] = groups_for(min(reach - min(reach, lane * part_size), part_size));
    if (lane != 0u) return;
    uint carry, low = uaddCarry(tally[0], children.y - kept, carry), high = tally[MOTES_PLANE(1u)] + carry;
    tally[0] = low;
    tally[MOTES_PLANE(1u)] = high;
    dropped = uvec2(low, high);
    alive = capacity - room + kept;
    top = new_top;
    emitted = children.y;
    born = kept;
    covered = counted;
    covered_free = free_ids.y;
    count_groups = groups_for(256u * new_top);
    assign_groups = groups_for(children.y != 0u ? 256u * counted : 0u);
    land_groups = groups_for(children.y);
    tickets = 0u;
}
