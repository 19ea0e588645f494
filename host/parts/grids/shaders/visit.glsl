// motes_step_row for a pass over a grid's cells, as part of grid.glsl. motes_Store is the grid's own
// buffer, unless the pass reads other cells from that.

void motes_pass_over(inout MOTES_CELL motes_c);

MOTES_CELL motes_own_cell(uint motes_slot) {
#if defined(MOTES_READS_BLOCK) || defined(MOTES_READS_TEXTURE)
    return MOTES_OWN(read)(motes_slot, ~0u);
#else
    MOTES_CELL motes_p;
    MOTES_EACH_CELL_WORD(MOTES_READ)
    return motes_p;
#endif
}

void motes_write_cell(uint motes_slot, MOTES_CELL motes_p, MOTES_CELL motes_old) {
#if defined(MOTES_READS_BLOCK) || defined(MOTES_READS_TEXTURE)
    MOTES_EACH_CELL_WORD(MOTES_WRITE)
#else
    MOTES_EACH_CHANGEABLE(MOTES_IF_CHANGED, MOTES_WRITE)
#endif
}

#ifdef MOTES_LIGHT_PASS
void motes_restore_globals(); // A pass may write to `sim`, to a sum, or to a size.

// An invocation takes four cells, one above the other, or on one axis a quarter of the grid apart. One that is
// beyond the end repeats the last, and is not written. Nothing branches until all four have been worked out.
void motes_step_row(uint motes_nth) {
#if MOTES_AXES == 1
    ivec3 motes_apart = ivec3((MOTES_SIZE.x + 3) / 4, 0, 0), motes_start = ivec3(motes_nth, 0, 0);
    if (motes_start.x >= motes_apart.x) return;
#else
    uint motes_band = motes_nth / uint(MOTES_SIZE.x), motes_bands = uint(MOTES_SIZE.y + 3) / 4u;
    uint motes_z = MOTES_AXES == 3 ? motes_band / motes_bands : 0u;
    ivec3 motes_apart = ivec3(0, 1, 0);
    ivec3 motes_start = ivec3(motes_nth - motes_band * uint(MOTES_SIZE.x), 4u * (motes_band - motes_z * motes_bands), motes_z);
    if (!motes_inside(motes_start, MOTES_SIZE)) return;
#endif
    ivec3 motes_room = (MOTES_SIZE - 1 - motes_start) * ivec3(MOTES_AXES == 1, MOTES_AXES > 1, 0);
    bool motes_all_sound = true;

#define MOTES_VISIT(k)                                                                             \
    sim.cell = motes_start + min(k * motes_apart, motes_room);                                     \
    uint motes_slot##k = MOTES_FLATTEN(sim.cell);                                                  \
    motes_guard_begin();                                                                           \
    motes_become(motes_slot##k);                                                                   \
    MOTES_CELL motes_old##k = motes_own_cell(motes_slot##k), motes_new##k = motes_old##k;          \
    motes_pass_over(motes_new##k);                                                                 \
    motes_restore_globals();                                                                       \
    if (!motes_is_sound()) motes_new##k = motes_old##k;                                            \
    motes_all_sound = motes_all_sound && motes_is_sound();
    MOTES_VISIT(0) MOTES_VISIT(1) MOTES_VISIT(2) MOTES_VISIT(3)

#define MOTES_LEAVE(k) if (motes_inside(motes_start + k * motes_apart, MOTES_SIZE)) motes_write_cell(motes_slot##k, motes_new##k, motes_old##k);
    MOTES_LEAVE(0) MOTES_LEAVE(1) MOTES_LEAVE(2) MOTES_LEAVE(3)
    if (!motes_all_sound) motes_fuel = -1;
    motes_guard_check();
}
#else
void motes_step_row(uint motes_slot) {
    if (motes_slot >= MOTES_CELL_COUNT) return;
    motes_guard_begin();
    motes_become(motes_slot);
    uint motes_row = motes_slot / uint(MOTES_SIZE.x);
    sim.cell = ivec3(motes_slot % uint(MOTES_SIZE.x), motes_row % uint(MOTES_SIZE.y), motes_row / uint(MOTES_SIZE.y));
    MOTES_CELL motes_old = motes_own_cell(motes_slot), motes_p = motes_old;
    motes_pass_over(motes_p);
    if (!motes_guard_check()) motes_p = motes_old;
    motes_write_cell(motes_slot, motes_p, motes_old);
}
#endif
