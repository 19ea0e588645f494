// The motes_main of a pass that adds to grids, or runs over cells. It comes after all the grids.
// motes_step_row is the usual main of a pass over particles, or else is in visit.glsl.

#ifdef MOTES_ADDING
// Every invocation must reach the barriers, even one that has no row.
void motes_main(uint slot) {
    MOTES_ADDING(open)
#ifdef MOTES_GATHERING
    barrier();
#endif
    motes_step_row(slot);
#ifdef MOTES_GATHERING
    barrier();
#endif
    MOTES_ADDING(close)
    if (!motes_guard_check()) motes_note(MOTES_NOTE_STOPPED);
}
#else
void motes_main(uint slot) { motes_step_row(slot); }
#endif
