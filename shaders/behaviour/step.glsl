// The motes_main of programs that change particles: spawn, a pass, and a behaviour's own main. That of a
// pass over another table comes from the feature that declares the table.

#ifndef MOTES_STEP_MAIN
#define MOTES_STEP_MAIN motes_main
#endif

#ifdef MOTES_OWN_MAIN
void motes_store(Particle p) {
    if (motes_id < motes_count && MOTES_IS_ALIVE(motes_id) && motes_guard_check())
        motes_write(MOTES_SLOT_OF(motes_id), p);
}

void MOTES_STEP_MAIN(uint id) {
    motes_become(id);
    motes_guard_begin();
#ifdef MOTES_BARRIER
    if (gl_LocalInvocationIndex == 0u) motes_last_vote = ~0u;
    barrier();
#endif
    Particle p = motes_load(id);
#ifdef MOTES_NEIGHBOURS
    // The sort has given the particle a new slot, where it must be even if it is not stored.
    motes_origin = p.position;
    if (id < motes_count) motes_write(MOTES_SLOT_OF(id), p);
#endif
    motes_pass(p);
    motes_guard_check();
}
#endif

#if defined(MOTES_PASS) && !defined(MOTES_OWN_MAIN) && !defined(MOTES_TABLE_ROW)
#ifdef MOTES_NEIGHBOURS
// The sort has given the particle a new slot, where it must be even if the pass fails. What the pass cannot change
// goes there first, and so holds no registers during the walk.
void MOTES_STEP_MAIN(uint motes_slot) {
    if (motes_slot >= motes_part_count) return;
    motes_guard_begin();
    uint id;
    Particle motes_p = motes_read_before(motes_first + motes_slot, id);
    motes_become(id);
    MOTES_ID_AT(motes_slot) = id;
    MOTES_EACH_UNCHANGEABLE(MOTES_WRITE)
    motes_origin = motes_p.position;
    if (MOTES_IS_ALIVE(id)) {
        motes_pass(motes_p);
        if (!motes_guard_check()) motes_p = motes_read_before(motes_first + motes_slot, id);
    }
#define MOTES_ALWAYS(field, type)
    MOTES_EACH_CHANGEABLE(MOTES_ALWAYS, MOTES_WRITE)
}
#else
void MOTES_STEP_MAIN(uint slot) {
    if (slot >= motes_part_count) return;
#ifdef MOTES_HAS_LIVES
    if (!MOTES_IS_ALIVE(MOTES_ID_AT(slot))) return;
#endif
    motes_guard_begin();
    Particle before = motes_read(slot);
#ifdef MOTES_AFTER_READ
    MOTES_AFTER_READ(slot, before);
#endif
    Particle p = before;
    motes_become(MOTES_ID_AT(slot));
    motes_pass(p);
    // This compiles faster than a branch on motes_guard_check.
    if (motes_is_sound())
        motes_write_changes(slot, p, before);
    else if (!motes_stopped)
        motes_fault = MOTES_FAULT;
}
#endif
#endif

#ifdef MOTES_SPAWN
// Evenly through the unit ball.
void motes_scatter(inout Particle p) {
    float z = 2.0 * motes_unit(motes_random()) - 1.0, angle = 6.2831853 * motes_unit(motes_random());
    vec3 direction = vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
    p.position = 0.9999 * pow(max(motes_unit(motes_random()), 1e-12), 1.0 / 3.0) * direction;
}

void motes_main(uint slot) {
    if (slot >= motes_part_count) return;
    motes_become(motes_first + slot);
    motes_guard_begin();
    Particle p = motes_blank();
    motes_spawn(p);
    motes_guard_check();
    motes_write(slot, p);
}
#endif
