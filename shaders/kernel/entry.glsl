// Comes after a behaviour's code, and calls its entry points, or does what is due for those left out.

#ifdef MOTES_SPAWN
void motes_spawn(inout Particle motes_p) {
#ifdef MOTES_ENTRY_spawn
    sim.loaded = motes_id < motes_loaded_count;
    MOTES_ENTRY_spawn(motes_p);
#else
    motes_scatter(motes_p);
#endif
}
#endif

#ifdef MOTES_PASS_CELL
void motes_pass_over(inout MOTES_PASS_CELL motes_c) {
    MOTES_PASS_FUNCTION(motes_c);
}
#elif defined(MOTES_PASS)
void motes_pass(inout Particle motes_p) {
#ifdef MOTES_OWN_MAIN
    motes_own_main();
#else
    MOTES_PASS_FUNCTION(motes_p);
#endif
}
#endif

#if defined(MOTES_DRAW) && defined(MOTES_ENTRY_draw)
void motes_draw(Particle motes_p) {
    MOTES_ENTRY_draw(motes_p);
}
#elif defined(MOTES_DRAW)
vec4 motes_shade(Particle motes_p) {
#ifdef MOTES_ENTRY_shade
    return MOTES_ENTRY_shade(motes_p);
#else
    return motes_default_color(motes_p);
#endif
}

float motes_draw_radius(Particle motes_p) {
#ifdef MOTES_ENTRY_draw_radius
    return MOTES_ENTRY_draw_radius(motes_p);
#else
    return 0.0;
#endif
}
#endif

void main() {
#ifdef MOTES_PARAMETERS
    // Never true, but it keeps these parameters' defaults where the host can read them.
    if (motes_zero != 0u) motes_words[0] = floatBitsToUint(MOTES_PARAMETERS);
#endif
    motes_main(motes_invocation(gl_WorkGroupSize));
}
