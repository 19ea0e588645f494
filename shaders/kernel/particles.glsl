// Reading and writing particles: in the store, and in the copy from before the pass.

layout(std430, binding = 0) restrict buffer motes_Store { uint motes_words[]; };
layout(std430, binding = 1) restrict readonly buffer motes_Before { uvec4 motes_quads[]; };
layout(std430, binding = 4) restrict readonly buffer motes_Slots { uint motes_slots[]; };

uniform uint motes_first, motes_part_count; // The particles in this part of the store.
uniform uint motes_stride;                  // From one plane of the copy to the next.

// A store in cell order has one more word, for the id.
#ifdef MOTES_SORTED
#define MOTES_WORD(slot, word) motes_words[motes_address(slot, MOTES_WORDS + 1u, word)]
#define MOTES_ID_AT(slot) MOTES_WORD(slot, MOTES_WORDS)
#define MOTES_SLOT_OF(id) motes_slots[id]
#else
#define MOTES_WORD(slot, word) motes_words[motes_address(slot, MOTES_WORDS, word)]
#define MOTES_ID_AT(slot) (motes_first + slot)
#define MOTES_SLOT_OF(id) (id)
#endif

uint motes_bits(float value) { return floatBitsToUint(value); }
uint motes_bits(int value) { return uint(value); }
uint motes_bits(uint value) { return value; }
float motes_like(float type, uint bits) { return uintBitsToFloat(bits); }
int motes_like(int type, uint bits) { return int(bits); }
uint motes_like(uint type, uint bits) { return bits; }
bool motes_is_number(float value) { return motes_finite(floatBitsToUint(value)); }
bool motes_is_number(int value) { return true; }
bool motes_is_number(uint value) { return true; }

Particle motes_blank() {
    Particle motes_p;
#define MOTES_CLEAR(motes_w, member) motes_p.member = motes_like(motes_p.member, 0u);
    MOTES_EACH_WORD(MOTES_CLEAR)
    return motes_p;
}

bool motes_all_finite(Particle motes_p) {
#define MOTES_CHECK(motes_w, member) &&motes_is_number(motes_p.member)
    return true MOTES_EACH_WORD(MOTES_CHECK);
}

Particle motes_read(uint motes_slot) {
    Particle motes_p = motes_blank();
#define MOTES_READ(motes_w, member)                                                                \
    motes_p.member = motes_like(motes_p.member, MOTES_WORD(motes_slot, motes_w));
    MOTES_EACH_WORD(MOTES_READ)
    return motes_p;
}

void motes_write(uint motes_slot, Particle motes_p) {
#define MOTES_WRITE(motes_w, member) MOTES_WORD(motes_slot, motes_w) = motes_bits(motes_p.member);
    MOTES_EACH_WORD(MOTES_WRITE)
#ifdef MOTES_SORTED
    MOTES_ID_AT(motes_slot) = motes_id;
#endif
}

// The compiler can see that a field which the pass leaves alone is equal, and never loads it.
void motes_write_changes(uint motes_slot, Particle motes_p, Particle motes_old) {
#define MOTES_CHANGE(motes_w, member)                                                              \
    if (motes_bits(motes_p.member) != motes_bits(motes_old.member)) MOTES_WRITE(motes_w, member)
    MOTES_EACH_WORD(MOTES_CHANGE)
}

Particle motes_read_before(uint motes_slot, out uint motes_its_id) {
    uvec4 motes_q[MOTES_WORDS / 4u + 1u];
#define MOTES_FETCH(motes_n) motes_q[motes_n] = motes_quads[motes_n * motes_stride + motes_slot];
    MOTES_EACH_QUAD(MOTES_FETCH)
    Particle motes_p = motes_blank();
#define MOTES_LANE(motes_w) motes_q[(motes_w + 1u) / 4u * uint(motes_w > 2u)][(motes_w + uint(motes_w > 2u)) % 4u]
#define MOTES_UNPACK(motes_w, member) motes_p.member = motes_like(motes_p.member, MOTES_LANE(motes_w));
    MOTES_EACH_WORD(MOTES_UNPACK)
    motes_its_id = motes_q[0].w;
    return motes_p;
}

Particle motes_load(uint id) {
    uint ignored;
    if (id >= motes_count) return motes_blank();
    return motes_read_before(MOTES_SLOT_OF(id), ignored);
}
