// Draws each particle's dot into the frame. The style defines MOTES_DRAW_DOT, its function for that,
// and MOTES_DOT_IS_SOFT and MOTES_DOT_SHINES, which are as for motes_place_dot.
uniform uint motes_rounds; // Particles for each invocation.

void motes_main(uint invocation) {
    motes_guard_begin();
    motes_raster_begin();
    uint slot = motes_group() * motes_rounds * MOTES_GROUP_SIZE + gl_LocalInvocationIndex;
    for (uint turn = 0u; turn < motes_rounds; turn++, slot += MOTES_GROUP_SIZE) {
        motes_Dot spot;
        if (!motes_project(slot, MOTES_DOT_IS_SOFT, MOTES_DOT_SHINES, spot)) continue;
        MOTES_DRAW_DOT(spot);
    }
    motes_raster_end();
}
