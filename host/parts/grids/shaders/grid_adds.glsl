// Adding to one grid, as part of grid.glsl.
//
// With MOTES_TILE, a work group gathers its adds in shared memory, and passes on each total once.
// A cell's slot there is its index modulo the tile's shape, so cells that lie together never clash.
// The first cell to ask for a slot keeps it, and adds to any other go straight to the grid's sums.

uniform uint MOTES_OWN(first_sum);
uint MOTES_OWN(largest)[MOTES_CELL_WORDS]; // This invocation's, for the notes.

#if MOTES_AXES == 0
#define MOTES_TOTALS MOTES_SHARES
#else
#define MOTES_TOTALS (MOTES_PLANE(MOTES_CELL_COUNT))
#endif
// `part` is 0 for the low word, 1 for the high and 2 for the top.
#define MOTES_SUM(part, word, total) motes_sums[MOTES_OWN(first_sum) + (part * MOTES_CELL_WORDS + word) * MOTES_TOTALS + total]

void MOTES_OWN(spill)(uint motes_word, uint motes_total, uint motes_amount) {
    atomicAdd(MOTES_SUM(2u, motes_word, motes_total), motes_amount);
    motes_sums[MOTES_NOTES_OF(MOTES_FIRST_WORD + motes_word) + MOTES_NOTE_SPILLED] = motes_landing;
}

// Adds motes_amounts to the words MOTES_WORD_OF(part, word) of the total `motes_total`. It asks for all the low words
// before it waits for any, and then the same for the high.
#define MOTES_TO_LOW(word, member, type, method, scale) MOTES_ADD_##method(MOTES_WORD_OF(0u, word), motes_amounts[word])
#define MOTES_TO_HIGH(word) MOTES_ADD_HIGH(MOTES_WORD_OF(1u, word), motes_amounts[word])
#define MOTES_OR_OVERFLOW(word) | MOTES_OVERFLOW(motes_amounts[word])
#define MOTES_TO_TOP(word) if (int(MOTES_OVERFLOW(motes_amounts[word])) < 0) MOTES_OWN(spill)(word, motes_total, MOTES_SPILL_OF(motes_amounts[word]));
#define MOTES_ADD_ALL                                                                              \
    MOTES_EACH_AMOUNT(MOTES_TO_LOW)                                                                \
    MOTES_EACH_WIDE(MOTES_TO_HIGH)                                                                 \
    if (int(0u MOTES_EACH_WIDE(MOTES_OR_OVERFLOW)) < 0) { MOTES_EACH_WIDE(MOTES_TO_TOP) }

void MOTES_OWN(add_to_sums)(uint motes_total, uvec3 motes_amounts[MOTES_CELL_WORDS]) {
#define MOTES_WORD_OF(part, word) MOTES_SUM(part, word, motes_total)
    MOTES_ADD_ALL
#undef MOTES_WORD_OF
}

#ifdef MOTES_TILE
#define MOTES_GATHERING
shared uint MOTES_OWN(noted)[MOTES_CELL_WORDS]; // The largest that any invocation has gone on to note.
shared uint MOTES_OWN(owners)[MOTES_TILE_SLOTS], MOTES_OWN(tile)[2u * MOTES_CELL_WORDS * MOTES_TILE_SLOTS];
// A long grid of one axis is most often a list, such as of bonds, with only an add or two for each cell.
#define MOTES_GATHERS (MOTES_AXES != 1 || MOTES_SIZE.x < 65536)
#define MOTES_GATHERED(part, word) MOTES_OWN(tile)[(part * MOTES_CELL_WORDS + word) * MOTES_TILE_SLOTS + motes_slot]

void MOTES_OWN(gather)(uint motes_total, uint motes_slot, uvec3 motes_amounts[MOTES_CELL_WORDS]) {
#define MOTES_WORD_OF MOTES_GATHERED
    MOTES_ADD_ALL
#undef MOTES_WORD_OF
}
#endif

#ifdef MOTES_HAS_BINS
uniform motes_Bins MOTES_OWN(bins);
#if MOTES_AXES == 0
#define MOTES_BIN_TOTAL motes_id % MOTES_SHARES
#else
#define MOTES_BIN_TOTAL (MOTES_FLATTEN(motes_index) + motes_group() * MOTES_OWN(bins).stride) & MOTES_OWN(bins).totals - 1u
#endif

// An amount that the scale would round goes to a bin instead.
#define MOTES_BIN(word, member)                                                                    \
    if (!motes_scales_exactly(motes_amount.member, MOTES_FIRST_WORD + word)) {                     \
        motes_add_exactly(MOTES_OWN(bins), word, MOTES_BIN_TOTAL, motes_amount.member);            \
        motes_note(MOTES_NOTES_OF(MOTES_FIRST_WORD + word) + MOTES_NOTE_BINNED);                   \
        motes_amounts[word].xy = uvec2(0u);                                                        \
    }
#endif

void MOTES_OWN(add_once)(ivec3 motes_index, MOTES_CELL motes_amount) {
    uvec3 motes_amounts[MOTES_CELL_WORDS];
#define MOTES_X(word, member, type, method, scale)                                                 \
    motes_amounts[word] = MOTES_AMOUNT_##method(motes_amount.member, scale);                       \
    MOTES_OWN(largest)[word] = max(MOTES_OWN(largest)[word], motes_amounts[word].z);
    MOTES_EACH_AMOUNT(MOTES_X)
#undef MOTES_X
#ifdef MOTES_HAS_BINS
    if (MOTES_OWN(bins).in_word != 0u) MOTES_RARE_BEGIN MOTES_EACH_SCALED(MOTES_BIN) MOTES_RARE_END
#undef MOTES_BIN_TOTAL
#endif

#if MOTES_AXES > 0
    uint motes_total = MOTES_FLATTEN(motes_index);
#elif defined(MOTES_TILE)
    // Neighbouring invocations have slots of their own, and so do not wait for each other.
    uint motes_slot = gl_LocalInvocationIndex % MOTES_TILE_SLOTS;
    uint motes_total = (motes_group() * MOTES_TILE_SLOTS + motes_slot) % MOTES_SHARES;
#else
    uint motes_total = motes_id % MOTES_SHARES;
#endif

#ifdef MOTES_TILE
#if MOTES_AXES > 0
    ivec3 motes_within = motes_index & MOTES_TILE - 1;
    uint motes_slot = uint((motes_within.z * MOTES_TILE.y + motes_within.y) * MOTES_TILE.x + motes_within.x);
    uint motes_owner = MOTES_GATHERS ? MOTES_OWN(owners)[motes_slot] : ~1u;
    if (motes_owner == ~0u) motes_owner = atomicCompSwap(MOTES_OWN(owners)[motes_slot], ~0u, motes_total);
    if (motes_owner != motes_total && motes_owner != ~0u)
        MOTES_OWN(add_to_sums)(motes_total, motes_amounts);
    else
#endif
        MOTES_OWN(gather)(motes_total, motes_slot, motes_amounts);
#else
    MOTES_OWN(add_to_sums)(motes_total, motes_amounts);
#endif
}

// This loop runs once. It keeps Mesa from unrolling any loop round an add, which for a stencil of 27
// cells takes llvmpipe from seconds to minutes to compile.
void MOTES_OWN(add)(ivec3 motes_index, MOTES_CELL motes_amount) {
    uint motes_turns = 0u;
    do MOTES_OWN(add_once)(motes_index, motes_amount);
    while (motes_turns++ < motes_zero);
}

#define MOTES_EACH_SLOT                                                                            \
    for (uint motes_first_slot = 0u; motes_first_slot < MOTES_TILE_SLOTS && MOTES_GATHERS; motes_first_slot += MOTES_GROUP_SIZE)

// Before the pass. A barrier follows.
void MOTES_OWN(open)() {
#define MOTES_X(word, member, type) MOTES_OWN(largest)[word] = 0u;
    MOTES_EACH_CELL_WORD(MOTES_X)
#undef MOTES_X
#ifdef MOTES_TILE
#define MOTES_X(word, member) MOTES_OWN(noted)[word] = 0u;
    if (gl_LocalInvocationIndex == 0u) { MOTES_EACH_SCALED(MOTES_X) }
#undef MOTES_X
    MOTES_EACH_SLOT {
        uint motes_slot = motes_first_slot + gl_LocalInvocationIndex;
        if (motes_slot >= MOTES_TILE_SLOTS) continue;
        MOTES_OWN(owners)[motes_slot] = MOTES_AXES > 0 ? ~0u : (motes_group() * MOTES_TILE_SLOTS + motes_slot) % MOTES_SHARES;
#define MOTES_X(word, member, type) MOTES_GATHERED(0u, word) = 0u, MOTES_GATHERED(1u, word) = 0u;
        MOTES_EACH_CELL_WORD(MOTES_X)
#undef MOTES_X
    }
#endif
}

// After the pass and a barrier.
void MOTES_OWN(close)() {
    // The components of a vector share a scale, so that no atomics go on a small one's noise.
#define MOTES_X(word, other) if (MOTES_OWN(largest)[word] != 0u) MOTES_OWN(largest)[word] = max(MOTES_OWN(largest)[word], MOTES_OWN(largest)[other]);
    MOTES_EACH_SIBLING(MOTES_X)
#undef MOTES_X
#ifdef MOTES_TILE
    // Only the exponent counts, and it is enough for one in the group to note it. Otherwise all would queue there.
#define MOTES_X(word, member)                                                                      \
    if (MOTES_OWN(noted)[word] >= MOTES_OWN(largest)[word] ||                                      \
        atomicMax(MOTES_OWN(noted)[word], MOTES_OWN(largest)[word] | 0xfffffu) >= MOTES_OWN(largest)[word]) \
        MOTES_OWN(largest)[word] = 0u;
    MOTES_EACH_SCALED(MOTES_X)
#undef MOTES_X
#endif
#define MOTES_X(word, member, type, method, scale) MOTES_NOTE_##method(MOTES_FIRST_WORD + word, MOTES_OWN(largest)[word], type)
    MOTES_EACH_AMOUNT(MOTES_X)
#undef MOTES_X
#ifdef MOTES_TILE
    MOTES_EACH_SLOT {
        uint motes_slot = motes_first_slot + gl_LocalInvocationIndex;
        if (motes_slot >= MOTES_TILE_SLOTS) continue;
        uint motes_total = MOTES_OWN(owners)[motes_slot];
        if (motes_total == ~0u) continue;
        uvec3 motes_amounts[MOTES_CELL_WORDS];
#define MOTES_X(word, member, type) motes_amounts[word] = uvec3(MOTES_GATHERED(0u, word), MOTES_GATHERED(1u, word), 0u);
        MOTES_EACH_CELL_WORD(MOTES_X)
#undef MOTES_X
        MOTES_OWN(add_to_sums)(motes_total, motes_amounts);
    }
#endif
}

#undef MOTES_TOTALS
