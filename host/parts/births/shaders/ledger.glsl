// The two buffers that births work in. births.c makes them. Ids come in blocks of BLOCK_IDS,
// which is a bit in one word for each invocation of a work group.
#include <behaviour/common.glsl>
layout(local_size_x = 256) in;

// What behaviours read. `population` starts at the word BIRTHS_HEADER_WORDS, of births.h.
layout(std430) restrict buffer Population {
    uint alive;
    uint top; // No id is alive in this block or a later one.
    uvec2 dropped;
    // Of the pass that is ending: its children, those that have room, the blocks that were looked
    // at, and the free ids in those.
    uint emitted, born, covered, covered_free;
    // How many work groups the kernels of these names need, and a pass over each section of the store.
    uvec4 count_groups, assign_groups, land_groups, pass_groups[MOST_SECTIONS];
    uvec4 unused[11];
    // A bit for each id, set if it is alive. Then, if motes_child is used, a family for each parent:
    // a stamp for the step, a number of children, and their ids.
    uint population[];
};

// What a pass writes: a bit for each id that dies; a bit for each parent; each parent's number of
// children; and the children in the order in which they chanced to come, each after its parent's id
// and its place in the family.
layout(std430) restrict buffer Marks {
    uint tickets;
    uint marks[];
};

uniform uint capacity;
uniform uint bit_words; // In each set of bits.
uniform uint parents;   // The most that any pass has.
#define DYING(word) marks[word]
#define PARENTS(word) marks[bit_words + (word)]
#define BROOD(parent) marks[2u * bit_words + (parent)]

uniform uint family_words; // 0 if no families are kept.
uniform uint first_family; // Of this pass's parents: a grid's cells come after the particles.
#define FAMILY(parent) (bit_words + (parent) * family_words)

// The bits of that word which stand for ids that exist and are not alive.
uint free_bits(uint word) {
    uint ids = capacity - min(capacity, 32u * word);
    return ~population[word] & (ids < 32u ? (1u << ids) - 1u : ~0u);
}

uint children_of(uint word) {
    uint sum = 0u;
    for (uint bits = PARENTS(word); bits != 0u; bits &= bits - 1u) sum += BROOD(32u * word + uint(findLSB(bits)));
    return sum;
}
