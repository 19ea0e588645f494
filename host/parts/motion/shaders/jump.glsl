// motes_jump, in a pass over particles. It sets a bit for its particle, and the host clears the bits
// when it notes where the particles are. There may be none, or too few.
layout(std430) restrict buffer motes_Jumps { uint motes_jumps[]; };
uniform uint motes_jump_words;

void motes_jump() {
    if (motes_id / 32u < motes_jump_words) atomicOr(motes_jumps[motes_id / 32u], 1u << motes_id % 32u);
}
