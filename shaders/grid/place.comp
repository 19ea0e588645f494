// Makes the copy that a pass reads. When sorting, it is in order of cell and then of id, which
// depends on nothing but the particles themselves.
#include "sort.glsl"

layout(std430, binding = 1) restrict writeonly buffer Before { uvec4 quads[]; };
layout(std430, binding = 2) restrict readonly buffer Starts { uint starts[]; };
layout(std430, binding = 3) restrict writeonly buffer Points { float points[]; };
layout(std430, binding = 4) restrict writeonly buffer Slots { uint slots[]; };
layout(std430, binding = 7) restrict readonly buffer Members { uint members[]; };

uniform uint stride, sorting, mapping;
uniform uint fullest; // A cell with more is left unordered: walking it will exceed the loop budget.

uint sorted_slot(uint slot, uint id) {
    uvec2 ticket = tickets[slot];
    uint first = starts[ticket.x], end = starts[ticket.x + 1u], target = first;
    if (ticket.x >= motes_cell_count() || end - first > fullest) return first + ticket.y;
    for (uint i = first; i < end; i++) target += uint(members[i] < id);
    return target;
}

uint word_or_zero(uint slot, uint word) {
    return word < words ? word_of(slot, word) : 0u;
}

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize);
    if (slot >= count) return;
    uint id = stored_words > words ? word_of(slot, words) : slot;
    uvec3 position = uvec3(word_of(slot, 0u), word_of(slot, 1u), word_of(slot, 2u));
    uint target = sorting != 0u ? sorted_slot(slot, id) : slot;
    quads[target] = uvec4(position, id);
    for (uint word = 3u; word < words; word += 4u)
        quads[(word + 1u) / 4u * stride + target] = uvec4(word_of(slot, word), word_or_zero(slot, word + 1u),
                                                          word_or_zero(slot, word + 2u), word_or_zero(slot, word + 3u));
    if (mapping != 0u) slots[id] = target;
    if (sorting == 0u) return;
    vec3 point = motes_grid_point(uintBitsToFloat(position));
    points[target] = point.x;
    points[target + stride] = point.y;
    points[target + 2u * stride] = point.z;
}
