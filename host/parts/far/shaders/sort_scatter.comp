// Moves each pair to its place. Pairs with one digit keep their order, whichever invocation runs first.
#include "sort.glsl"

layout(std430) restrict writeonly buffer Sorted { uvec2 sorted[]; };
layout(std430) restrict readonly buffer Keys { uvec2 keys[]; };

uniform uint takes_high_word; // The low word is done with, so the key's other half takes its place.

const uint WORDS = DIGITS / 32u;
shared uint holders[WORDS][DIGITS]; // A bit for each invocation that has that digit just now.
shared uint places[WORDS][DIGITS];  // Where the first of each word's pairs goes.

void main() {
    uint lane = gl_LocalInvocationIndex, block = gl_WorkGroupID.x, word = lane / 32u, bit = 1u << lane % 32u;
    uint next = group_sums(counts[DIGITS * block_count + lane]).x + counts[lane * block_count + block];
    uint index = block * BLOCK + lane;
    uvec2 coming = items[min(index, count - 1u)];
    for (uint turn = 0u; turn < ROUNDS; turn++, index += DIGITS) {
        uvec2 item = coming;
        coming = items[min(index + DIGITS, count - 1u)];
        uint digit = digit_of(item);
        if (takes_high_word != 0u) item.x = keys[item.y].y;
        for (uint w = 0u; w < WORDS; w++) holders[w][lane] = 0u;
        barrier();
        if (index < count) atomicOr(holders[word][digit], bit);
        barrier();
        uint earlier = uint(bitCount(holders[word][digit] & (bit - 1u)));
        for (uint w = 0u; w < WORDS; w++) {
            places[w][lane] = next;
            next += uint(bitCount(holders[w][lane]));
        }
        barrier();
        if (index < count) sorted[places[word][digit] + earlier] = item;
    }
}
