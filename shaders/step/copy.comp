// Makes the copy that a pass reads, in the store's own order.
#include "sort.glsl"

layout(std430) restrict writeonly buffer Copy { uvec4 quads[]; };
layout(std430) restrict readonly buffer Sources { uvec4 sources[]; }; // The store's words for each quad.

uniform uint quad_count;

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize), target = first_slot + slot - window_first;
    if (slot >= count || target >= window_rows) return;
    for (uint quad = 0u; quad < quad_count; quad++) quads[place_in_copy(target, quad)] = words_of(slot, sources[quad]);
}
