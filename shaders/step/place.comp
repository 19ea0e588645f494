// Makes the copy that a pass reads, and its sieve, in order of cell and then of id. That order
// depends on nothing but the particles themselves.
#include <behaviour/long_buffer.glsl>
#include "sort.glsl"

layout(std430) restrict writeonly buffer Copy { uvec4 quads[]; };
layout(std430) restrict writeonly buffer Sieve { uvec2 sieve[]; };
layout(std430) restrict readonly buffer Starts { uint starts[]; };
layout(std430) restrict writeonly buffer Slots { uint slots[]; };
MOTES_LONG_BUFFER(four_members, members_piece, 4)

uniform uint fullest; // A cell with more is left unordered: walking it will exceed the loop budget.
uniform uint first_id, id_rows;     // The window of Slots, which has no rows unless they are wanted.
uniform uint windowed;              // There are other windows, so most particles have nothing to do here.

uint sorted_slot(uvec2 ticket, uint id) {
    uint first = starts[ticket.x], members = starts[ticket.x + 1u] - first, target = first;
    if (ticket.x >= motes_all_cells || members > fullest) return first + ticket.y;
    for (uint four = first / 4u; 4u * four < first + members; four++) {
        uvec4 places = 4u * four + uvec4(0u, 1u, 2u, 3u) - first;
        uvec4 earlier = uvec4(lessThan(four_members(four), uvec4(id))) & uvec4(lessThan(places, uvec4(members)));
        target += earlier.x + earlier.y + earlier.z + earlier.w;
    }
    return target;
}

uvec4 quad_of(uint slot, uint word) {
    return words_of(slot, min(word + uvec4(0u, 1u, 2u, 3u), words - 1u));
}

// What behaviour/sift.glsl reads.
uvec2 sieve_words(vec3 position) {
    vec3 at = motes_locate(position).at;
    uvec3 c = uvec3(motes_rough(vec3(at.x, fract(at.yz))));
    return uvec2(c.y | c.z << 16, c.x & 0x7fffu | c.x * c.x + c.y * c.y + c.z * c.z << 16);
}

void main() {
    uint slot = motes_invocation(gl_WorkGroupSize);
    if (slot >= count) return;
    uvec2 ticket = tickets[slot];
    if (ticket.x - slice_first >= slice_cells) return;
    uint id = word_of(slot, words);
    if (windowed != 0u && id - first_id >= id_rows) {
        uvec2 cell = uvec2(starts[ticket.x], starts[ticket.x + 1u]);
        if (cell.y <= window_first || cell.x >= window_first + window_rows) return;
    }
    // Everything that can be asked for at once is, ahead of the chain of loads that sorting needs.
    uvec4 head = uvec4(word_of(slot, 0u), word_of(slot, 1u), word_of(slot, 2u), id), next = quad_of(slot, 3u);
    uint target = sorted_slot(ticket, id);
    if (id - first_id < id_rows) slots[id - first_id] = target;
    target -= window_first;
    if (target >= window_rows) return;
    quads[place_in_copy(target, 0u)] = head;
    if (words > 3u) quads[place_in_copy(target, 1u)] = next;
    for (uint quad = 2u; quad <= words / 4u; quad++)
        quads[place_in_copy(target, quad)] = quad_of(slot, 4u * quad - 1u);
    sieve[target] = sieve_words(uintBitsToFloat(head.xyz));
}
