// The first thing after a pass: removes the dead, and counts each block's free ids and children.
// After a fault it only clears the marks.
#include "ledger.glsl"

layout(std430) restrict buffer Lives { uint lives[]; };
layout(std430) restrict writeonly buffer Blocks { uvec2 blocks[]; };
layout(std430) restrict readonly buffer Record { uint fault_site; };

shared uint free_ids, children;

void main() {
    uint word = motes_invocation(gl_WorkGroupSize);
    if (gl_LocalInvocationIndex == 0u) free_ids = children = 0u;
    barrier();
    if (word < bit_words) {
        uint dying = DYING(word);
        if (dying != 0u) DYING(word) = 0u;
        if (fault_site != 0u) PARENTS(word) = dying = 0u;
        if (dying != 0u) population[word] &= ~dying;
        for (; dying != 0u; dying &= dying - 1u) atomicAnd(lives[32u * word + uint(findLSB(dying))], ~1u);
        atomicAdd(free_ids, uint(bitCount(free_bits(word))));
        atomicAdd(children, children_of(word));
    }
    barrier();
    if (gl_LocalInvocationIndex == 0u && word < bit_words) blocks[motes_group()] = uvec2(free_ids, children);
}
