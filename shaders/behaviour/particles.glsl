// Reading and writing particles: in the store, and in the copy from before the pass. Macros do
// what small functions might, because each call that is inlined lengthens the wait after a save.
#include "words.glsl"

layout(std430) restrict buffer motes_Store { uint motes_words[]; };

// The copy holds words in fours, so that a walk which reads only positions has them close together. Each four is a
// plane, unless the copy is too large for a storage block, and then a particle's are together.
#include "long_buffer.glsl"
#ifdef MOTES_COPY_PIECES
MOTES_LONG_BUFFER(motes_quad, motes_copy_piece, MOTES_COPY_PIECES)
#define MOTES_QUAD(slot, quad) motes_quad(MOTES_COPY_QUADS * slot + quad)
#else
layout(std430) restrict readonly buffer motes_Before { uvec4 motes_quads[]; };
#define MOTES_QUAD(slot, quad) motes_quads[quad * motes_count + slot]
#endif

#ifdef MOTES_SLOTS_PIECES
MOTES_LONG_BUFFER(motes_four_slots, motes_slots_piece, MOTES_SLOTS_PIECES)
#define MOTES_SORTED_SLOT(id) motes_four_slots((id) / 4u)[(id) % 4u]
#else
layout(std430) restrict readonly buffer motes_Slots { uint motes_slots[]; };
#define MOTES_SORTED_SLOT(id) motes_slots[id]
#endif

uniform uint motes_first, motes_part_count; // The particles in this section of the store.
uniform uint motes_plane;
#define MOTES_WORD(slot, word) motes_words[(word) * motes_plane + (slot)]

// A store in cell order has one more word, for the id.
#ifdef MOTES_SORTED
#define MOTES_ID_AT(slot) MOTES_WORD(slot, MOTES_WORDS)
#define MOTES_SLOT_OF(id) MOTES_SORTED_SLOT(id)
#elif defined(MOTES_REORDERED)
uniform uint motes_has_ids; // Whether the store is kept in another order depends on the count.
#define MOTES_ID_AT(slot) (motes_has_ids != 0u ? MOTES_WORD(slot, MOTES_WORDS) : motes_first + slot)
#define MOTES_SLOT_OF(id) (motes_has_ids != 0u ? MOTES_SORTED_SLOT(id) : (id))
#else
#define MOTES_ID_AT(slot) (motes_first + slot)
#define MOTES_SLOT_OF(id) (id)
#endif

#define MOTES_IN_SLOT(word) MOTES_WORD(motes_slot, word)

Particle motes_blank() {
    Particle motes_p;
#define MOTES_CLEAR(word, member, type) motes_p.member = type(0);
    MOTES_EACH_WORD(MOTES_CLEAR)
    return motes_p;
}

Particle motes_read(uint motes_slot) {
    Particle motes_p;
#define MOTES_READ(word, member, type) motes_p.member = MOTES_GET_##type(MOTES_IN_SLOT, word);
    MOTES_EACH_WORD(MOTES_READ)
    return motes_p;
}

#define MOTES_WRITE(word, member, type) MOTES_PUT_##type(MOTES_IN_SLOT, word, motes_p.member)

void motes_write(uint motes_slot, Particle motes_p) {
    MOTES_EACH_WORD(MOTES_WRITE)
#ifdef MOTES_SORTED
    MOTES_ID_AT(motes_slot) = motes_id;
#elif defined(MOTES_REORDERED)
    if (motes_has_ids != 0u) MOTES_WORD(motes_slot, MOTES_WORDS) = motes_id;
#endif
}

#define MOTES_IF_CHANGED(field, type) if (MOTES_DIFFER_##type(motes_p.field, motes_old.field))

#if defined(MOTES_PASS) && !defined(MOTES_TABLE_ROW)
void motes_write_changes(uint motes_slot, Particle motes_p, Particle motes_old) {
    MOTES_EACH_CHANGEABLE(MOTES_IF_CHANGED, MOTES_WRITE)
}
#endif

#if defined(MOTES_LOAD) || defined(MOTES_NEIGHBOURS)
Particle motes_read_before(uint motes_slot, out uint motes_its_id) {
    uvec4 motes_q[MOTES_COPY_QUADS];
#define MOTES_FETCH(quad) motes_q[quad] = MOTES_QUAD(motes_slot, quad);
    MOTES_EACH_QUAD(MOTES_FETCH)
    Particle motes_p; // Nothing reads the fields that are not copied.
#define MOTES_IN_COPY(word) motes_q[(word) / 4u][(word) % 4u]
#define MOTES_UNPACK(word, member, type) motes_p.member = MOTES_GET_##type(MOTES_IN_COPY, word);
    MOTES_EACH_COPIED(MOTES_UNPACK)
    motes_its_id = motes_q[0].w;
    return motes_p;
}
#endif

// Before a spawn that asks for them, the host puts a file's values in the store.
uniform uint motes_loaded_count;
#define motes_loaded() (motes_id < motes_loaded_count ? motes_read(motes_id - motes_first) : motes_blank())

Particle motes_load(uint id) {
#ifdef MOTES_LOAD
    uint ignored;
    if (id < motes_count && MOTES_IS_ALIVE(id)) return motes_read_before(MOTES_SLOT_OF(id), ignored);
#endif
    return motes_blank();
}
