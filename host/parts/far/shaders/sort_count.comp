// How many pairs of each block have each digit.
#include "sort.glsl"

shared uint found[DIGITS];

void main() {
    uint lane = gl_LocalInvocationIndex, block = gl_WorkGroupID.x;
    found[lane] = 0u;
    barrier();
    for (uint turn = 0u; turn < ROUNDS; turn++) {
        uint index = block * BLOCK + turn * DIGITS + lane, digit = digit_of(items[min(index, count - 1u)]);
        atomicAdd(found[digit], uint(index < count));
    }
    barrier();
    counts[lane * block_count + block] = found[lane];
}
