// Turns one digit's counts into how many of its pairs are in earlier blocks.
#include "sort.glsl"

void main() {
    uint lane = gl_LocalInvocationIndex, row = gl_WorkGroupID.x * block_count, each = (block_count + 255u) / 256u;
    uint first = row + min(lane * each, block_count), end = row + min(lane * each + each, block_count), own = 0u;
    for (uint i = first; i < end; i++) own += counts[i];
    uvec2 sums = group_sums(own);
    for (uint i = first; i < end; i++) {
        uint next = counts[i];
        counts[i] = sums.x;
        sums.x += next;
    }
    if (lane == 0u) counts[DIGITS * block_count + gl_WorkGroupID.x] = sums.y;
}
