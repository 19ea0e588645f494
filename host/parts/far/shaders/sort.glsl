// A stable radix sort of pairs by eight bits of their first word: count, scan, then scatter.
// A work group takes a block of pairs, and has one invocation for each digit.
#include <behaviour/common.glsl>
layout(local_size_x = 256) in;
#include <behaviour/group_sums.glsl>

layout(std430) restrict readonly buffer Items { uvec2 items[]; };
// A row for each digit and a column for each block; then each digit's total.
layout(std430) restrict buffer Counts { uint counts[]; };

uniform uint count, block_count, shift;

const uint BLOCK = SORT_BLOCK, ROUNDS = BLOCK / DIGITS;

uint digit_of(uvec2 item) {
    return item.x >> shift & (DIGITS - 1u);
}
