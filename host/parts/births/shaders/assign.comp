// Lists the lowest free ids, and puts in place of each parent's number of children how many come
// before its first.
#include "ledger.glsl"
#include <behaviour/group_sums.glsl>

layout(std430) restrict readonly buffer Blocks { uvec2 blocks[]; };
layout(std430) restrict writeonly buffer Vacancies { uint vacancies[]; };

uniform uint stamp;

void main() {
    uint word = motes_invocation(gl_WorkGroupSize);
    bool needed = motes_group() < covered && emitted != 0u;
    uint bits = needed ? free_bits(word) : 0u;
    uint vacancy = group_sums(uint(bitCount(bits))).x, rank = group_sums(needed ? children_of(word) : 0u).x;
    if (!needed) return;
    uvec2 before = blocks[motes_group()];
    for (vacancy += before.x; bits != 0u && vacancy < born; bits &= bits - 1u)
        vacancies[vacancy++] = 32u * word + uint(findLSB(bits));

    rank += before.y;
    for (bits = PARENTS(word); bits != 0u; bits &= bits - 1u) {
        uint parent = 32u * word + uint(findLSB(bits)), brood = BROOD(parent);
        BROOD(parent) = rank;
        rank += brood;
        if (family_words == 0u) continue;
        population[FAMILY(first_family + parent)] = stamp;
        population[FAMILY(first_family + parent) + 1u] = brood;
    }
    PARENTS(word) = 0u;
}
