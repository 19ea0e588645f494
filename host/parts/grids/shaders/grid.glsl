// One grid's functions. code.c has declared its struct and its size, and defined:
//
//   MOTES_CELL, MOTES_NAMED(_x)  the struct, and the grid's name with a suffix
//   MOTES_OWN(x)                 a name that is private to this grid
//   MOTES_AXES, MOTES_WRAPS      how many sizes the pragma gives; true or false
//   MOTES_CELL_WORDS, _EACH_CELL_WORD(X)    as for particles
//   MOTES_EACH_AMOUNT(X)                    the same, as X(word, member, type, method, scale): see amounts.glsl
//   MOTES_EACH_SCALED(X)                    those whose method is `scaled`, as X(word, member)
//   MOTES_EACH_WIDE(X)                      those that are summed in 64 bits, as X(word)
//   MOTES_EACH_SIBLING(X)                   each two of those that are in one vector, as X(word, word)
//   MOTES_FIRST_WORD             the number of its first word, among all the words that are added to
//   MOTES_HAS_BINS               it has scaled words, and may be small enough to sum them exactly
//   MOTES_READS_BLOCK, _READS_TEXTURE       this program reads the grid, and by which means
//   MOTES_ADDS                   this program adds to it
//   MOTES_TILE                   an ivec3 of powers of two, if adds are gathered in shared memory
//   MOTES_TILE_SLOTS             their product
//   MOTES_VISITED                this program is a pass over its cells
//   MOTES_LIGHT_PASS             it is a pass over some grid, as light_passes.h describes

uniform vec3 MOTES_OWN(cells_per_unit), MOTES_OWN(cell_size);
uniform ivec3 MOTES_OWN(inverse); // The largest uint, divided by each size.
#define MOTES_SIZE MOTES_NAMED(_size)
#define MOTES_CELL_COUNT uint(MOTES_SIZE.x * MOTES_SIZE.y * MOTES_SIZE.z)
#define MOTES_FLATTEN(index) uint((index.z * MOTES_SIZE.y + index.y) * MOTES_SIZE.x + index.x)

#if defined(MOTES_READS_BLOCK)
layout(std430) restrict readonly buffer MOTES_OWN(Cells) { uint MOTES_OWN(words)[]; };
#define MOTES_CELL_WORD(word, cell) MOTES_OWN(words)[(word) * (MOTES_PLANE(MOTES_CELL_COUNT)) + (cell)]
#elif defined(MOTES_READS_TEXTURE)
uniform usamplerBuffer MOTES_OWN(words);
#define MOTES_CELL_WORD(word, cell) texelFetch(MOTES_OWN(words), int((word) * (MOTES_PLANE(MOTES_CELL_COUNT)) + (cell))).x
#else
#define MOTES_CELL_WORD(word, cell) 0u
#endif

// In cells from the grid's corner.
vec3 MOTES_OWN(point)(vec3 motes_position) {
    precise vec3 motes_point = fma(motes_position, MOTES_OWN(cells_per_unit), 0.5 * vec3(MOTES_SIZE));
    return mix(motes_point, vec3(0.5), equal(MOTES_SIZE, ivec3(1)));
}

ivec3 MOTES_NAMED(_index)(vec3 motes_position) {
    return motes_floor(MOTES_OWN(point)(motes_position));
}

vec3 MOTES_NAMED(_centre)(ivec3 motes_index) {
    return (vec3(motes_index) + 0.5 - 0.5 * vec3(MOTES_SIZE)) * MOTES_OWN(cell_size);
}

// With a mask of 0 it gives zeros.
MOTES_CELL MOTES_OWN(read)(uint motes_cell, uint motes_mask) {
    MOTES_CELL motes_c;
#define MOTES_IN_CELL(word) (MOTES_CELL_WORD(word, motes_cell) & motes_mask)
#define MOTES_X(word, member, type) motes_c.member = MOTES_GET_##type(MOTES_IN_CELL, word);
    MOTES_EACH_CELL_WORD(MOTES_X)
#undef MOTES_X
    return motes_c;
}

MOTES_CELL MOTES_NAMED(_cell)(ivec3 motes_index) {
#ifdef MOTES_LIGHT_PASS
    if (MOTES_WRAPS) motes_index = motes_wrapped(motes_index, MOTES_SIZE, MOTES_OWN(inverse)) * ivec3(1, MOTES_AXES > 1, MOTES_AXES > 2);
#else
    if (MOTES_WRAPS) motes_index = motes_wrapped(motes_index, MOTES_SIZE);
#endif
    // Unlike a branch, a mask lets many reads be under way at once.
    uint motes_mask = MOTES_WRAPS || motes_inside(motes_index, MOTES_SIZE) ? ~0u : 0u;
    return MOTES_OWN(read)(MOTES_FLATTEN(motes_index) & motes_mask, motes_mask);
}

#if MOTES_AXES > 0 && (defined(MOTES_READS_BLOCK) || defined(MOTES_READS_TEXTURE))
MOTES_CELL MOTES_OWN(blend)(MOTES_CELL motes_a, MOTES_CELL motes_b, float motes_t) {
#define MOTES_X(word, member, type) motes_a.member = MOTES_BLEND_##type(motes_a.member, motes_b.member, motes_t);
    MOTES_EACH_CELL_WORD(MOTES_X)
#undef MOTES_X
    return motes_a;
}

MOTES_CELL MOTES_NAMED(_at)(vec3 motes_position) {
    motes_Corners motes_k = motes_corners(MOTES_OWN(point)(motes_position), MOTES_SIZE, MOTES_WRAPS);
#define MOTES_ROW(at) MOTES_OWN(blend)(MOTES_OWN(read)(at + motes_k.low.x, ~0u), MOTES_OWN(read)(at + motes_k.high.x, ~0u), motes_k.t.x)
#define MOTES_SHEET(at) MOTES_OWN(blend)(MOTES_ROW(at + motes_k.low.y), MOTES_ROW(at + motes_k.high.y), motes_k.t.y)
#if MOTES_AXES == 1
    return MOTES_ROW(0u);
#elif MOTES_AXES == 2
    return MOTES_SHEET(0u);
#else
    return MOTES_OWN(blend)(MOTES_SHEET(motes_k.low.z), MOTES_SHEET(motes_k.high.z), motes_k.t.z);
#endif
}
#else
MOTES_CELL MOTES_NAMED(_at)(vec3 motes_position) {
    return MOTES_OWN(read)(0u, ~0u);
}
#endif

#ifdef MOTES_ADDS
#include "grid_adds.glsl"
#else
void MOTES_OWN(add)(ivec3 motes_index, MOTES_CELL motes_amount) {}
#endif

void MOTES_NAMED(_add)(ivec3 motes_index, MOTES_CELL motes_amount) {
    if (MOTES_WRAPS) motes_index = motes_wrapped(motes_index, MOTES_SIZE);
    if (MOTES_WRAPS || motes_inside(motes_index, MOTES_SIZE)) MOTES_OWN(add)(motes_index, motes_amount);
}

void MOTES_NAMED(_add)(vec3 motes_position, MOTES_CELL motes_amount) {
    vec3 motes_point = MOTES_OWN(point)(motes_position);
    if (motes_finite(motes_point)) MOTES_NAMED(_add)(motes_floor(motes_point), motes_amount);
}

#if MOTES_AXES == 0
void MOTES_NAMED(_add)(MOTES_CELL motes_amount) {
    MOTES_OWN(add)(ivec3(0), motes_amount);
}
#endif

#ifdef MOTES_VISITED
#include "visit.glsl"
#endif

#undef MOTES_CELL_WORD
