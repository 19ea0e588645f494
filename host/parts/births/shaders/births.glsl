// Births and deaths as a behaviour sees them. A pass only leaves marks, and the kernels in
// this folder act on those when it ends; ledger.glsl describes the buffers. feature.c has defined:
//
//   MOTES_MOST             how many children one invocation may have
//   MOTES_EMITS, _DIES,
//   MOTES_CHILD            this program may call motes_emit, motes_die and motes_child

// Textures, since a pass may have no storage block to spare.
uniform usamplerBuffer motes_lives;
uniform uint motes_bit_words, motes_parents, motes_room, motes_first_family, motes_stamp, motes_emit_fault;
uniform uint motes_has_emitted; // The pass is being run again, and its children are set aside already.

bool motes_alive(uint id) {
    return id < motes_count && MOTES_IS_ALIVE(id);
}

uint motes_serial(uint id) {
    return id < motes_count ? texelFetch(motes_lives, int(id)).x >> 1 : 0u;
}

// A behaviour's own main runs for every id, and for a few more.
#ifdef MOTES_OWN_MAIN
#define MOTES_MAY_ACT (motes_fuel >= 0 && motes_alive(motes_id))
#else
#define MOTES_MAY_ACT (motes_fuel >= 0)
#endif

#if defined(MOTES_EMITS) || defined(MOTES_DIES)
layout(std430) restrict buffer motes_Marks {
    uint motes_tickets;
    uint motes_marks[];
};
#endif

void motes_die() {
#ifdef MOTES_DIES
    if (MOTES_MAY_ACT) atomicOr(motes_marks[motes_id / 32u], 1u << motes_id % 32u);
#endif
}

uint motes_brood = 0u;

void motes_emit(Particle motes_p) {
#ifdef MOTES_EMITS
    if (!MOTES_MAY_ACT || motes_has_emitted != 0u) return;
    uint motes_ticket = motes_brood < MOTES_MOST ? atomicAdd(motes_tickets, 1u) : ~0u;
    if (motes_ticket >= motes_room) {
        MOTES_STOP(motes_emit_fault + uint(motes_brood < MOTES_MOST))
        return;
    }
    uint motes_at = 2u * motes_bit_words + motes_parents + motes_ticket * (MOTES_WORDS + 2u);
    motes_marks[motes_at] = motes_id;
    motes_marks[motes_at + 1u] = motes_brood;
#define MOTES_IN_MARKS(word) motes_marks[motes_at + 2u + word]
#define MOTES_STAGE(word, member, type) MOTES_PUT_##type(MOTES_IN_MARKS, word, motes_p.member)
    MOTES_EACH_WORD(MOTES_STAGE)
    if (motes_brood++ == 0u) atomicOr(motes_marks[motes_bit_words + motes_id / 32u], 1u << motes_id % 32u);
    motes_marks[2u * motes_bit_words + motes_id] = motes_brood;
#endif
}

uint motes_child(uint k) {
#ifdef MOTES_CHILD
    uint family = motes_bit_words + (motes_first_family + motes_id) * (MOTES_MOST + 2u);
    if (MOTES_MAY_ACT && MOTES_POPULATION(family) == motes_stamp && k < MOTES_POPULATION(family + 1u))
        return MOTES_POPULATION(family + 2u + k);
#endif
    return ~0u;
}
