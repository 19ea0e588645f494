// A step's last pass, as the first half of a program that then draws: see ../drawer.c.
// The usual uniforms are the pass's, apart from the salt and the matrices, which are the drawing's.
uniform mat4 motes_pass_view, motes_pass_projection;
uniform float motes_next_time;

// Steps and stores a particle, and returns it as the store now has it.
Particle motes_step_first(uint slot) {
    motes_stepping = true;
    sim = MOTES_SIM;
#ifdef MOTES_MATRICES
    sim.view = motes_pass_view;
    sim.projection = motes_pass_projection;
#endif
    motes_become(MOTES_ID_AT(slot));
    motes_fuel = motes_stopped ? -1 : int(motes_budget);
    Particle before = motes_read(slot), motes_p = before;
    motes_pass(motes_p);
    motes_stopped = !motes_guard_check();
    if (motes_stopped)
        motes_p = before;
    else
        motes_write_changes(slot, motes_p, before);
    motes_stepping = false;
    motes_fuel = 0; // The drawing has no loops, and goes on after a fault in the pass.

    // A compiler that saw through to the pass might round the two halves' arithmetic together.
    uint words[MOTES_WORDS];
#define MOTES_IN_WORDS(word) words[word]
#define MOTES_HIDDEN(word) (words[word] ^ motes_zero)
#define MOTES_HIDE(word, member, type)                                                             \
    MOTES_PUT_##type(MOTES_IN_WORDS, word, motes_p.member) motes_p.member = MOTES_GET_##type(MOTES_HIDDEN, word);
    MOTES_EACH_WORD(MOTES_HIDE)
    return motes_p;
}

bool motes_custom_read(uint slot, out Particle p) {
    p = motes_step_first(slot);
    if (motes_any_non_finite != 0u && !motes_all_finite(p)) return false;
    // `sim` becomes what a drawing after the step would see.
    sim = MOTES_SIM;
    sim.step++;
    sim.time = motes_next_time;
    sim.round = 0u;
    return true;
}
