// Makes the population's bits from the lives, and clears the marks.
#include "ledger.glsl"

layout(std430) restrict readonly buffer Lives { uint lives[]; };

void main() {
    uint word = motes_invocation(gl_WorkGroupSize), bits = 0u;
    if (word >= bit_words) return;
    for (uint id = 32u * word; id < min(32u * word + 32u, capacity); id++) bits |= (lives[id] & 1u) << id % 32u;
    population[word] = bits;
    DYING(word) = 0u;
    PARENTS(word) = 0u;
    if (word == 0u) tickets = 0u;
}
