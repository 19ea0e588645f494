// Lists the ids in each cell, in their chance order of arrival.
#include "sort.glsl"

layout(std430) restrict readonly buffer Starts { uint starts[]; };
layout(std430) restrict writeonly buffer Members { uint members[]; };

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize);
    if (slot >= count) return;
    uvec2 ticket = tickets[slot];
    if (ticket.x - slice_first >= slice_cells) return;
    uint id = word_of(slot, words);
    uint index = starts[ticket.x] + ticket.y - window_first;
    if (index < window_rows) members[index] = id;
}
