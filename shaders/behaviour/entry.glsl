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

#ifdef MOTES_TABLE_ROW
void motes_pass_over(inout MOTES_TABLE_ROW motes_c) {
    MOTES_PASS_FUNCTION(motes_c);
}
#elif defined(MOTES_PASS)
void motes_pass(inout Particle motes_p) {
#ifdef MOTES_OWN_MAIN
    motes_own_main();
#elif defined(MOTES_STILL_FAULT)
    vec3 motes_before = motes_p.position;
    MOTES_PASS_FUNCTION(motes_p);
    motes_check_still(motes_before, motes_p.position);
#else
    MOTES_PASS_FUNCTION(motes_p);
#endif
}
#endif

#if defined(MOTES_DRAW) && defined(MOTES_CUSTOM_DRAW)
void motes_draw(Particle motes_p) {
    MOTES_CUSTOM_DRAW(motes_p);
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

#ifdef MOTES_ENTRY_motes_tail
vec3 motes_tail_of(Particle motes_p) {
    return MOTES_ENTRY_motes_tail(motes_p);
}
#endif
#endif

#ifdef MOTES_GROUP_IDS
// host/glsl/rewrite.c puts these in place of the built-in variables.
uvec3 motes_gl_GlobalInvocationID() {
    return uvec3(motes_first + motes_invocation(gl_WorkGroupSize), gl_LocalInvocationID.yz);
}

uvec3 motes_gl_WorkGroupID() {
    return uvec3(motes_group(), 0u, 0u);
}

uvec3 motes_gl_NumWorkGroups() {
    return uvec3((motes_part_count - 1u) / (gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z) + 1u, 1u, 1u);
}
#endif

void main() {
#ifdef MOTES_PARAMETERS
    // Never true, but it keeps these parameters' defaults where the host can read them.
    if (motes_zero != 0u) motes_words[0] = floatBitsToUint(MOTES_PARAMETERS);
#endif
#if defined(MOTES_GROUP_IDS) && defined(MOTES_OWN_MAIN)
    // A dispatch in two dimensions may have a few groups too many.
    if (motes_group() < motes_gl_NumWorkGroups().x)
#endif
    motes_main(motes_invocation(gl_WorkGroupSize));
}
