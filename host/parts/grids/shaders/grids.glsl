// What all of a behaviour's grids share. grid.glsl follows, once for each of them.

// For a point in cells from the grid's corner. Huge values stay within an int.
ivec3 motes_floor(vec3 point) {
    return ivec3(floor(clamp(point, -1e9, 1e9)));
}

bool motes_inside(ivec3 index, ivec3 size) {
    return all(lessThan(uvec3(index), uvec3(size)));
}

#include "corners.glsl"

#ifdef MOTES_LIGHT_PASS
// As the other, but with no branch to part one read from the next. The quotient may be one too small.
ivec3 motes_wrapped(ivec3 index, ivec3 size, ivec3 inverse) {
    ivec3 below = index >> 31;
    uvec3 quotient, unused;
    umulExtended(uvec3(index ^ below), uvec3(inverse), quotient, unused);
    uvec3 rest = uvec3(index ^ below) - quotient * uvec3(size);
    return (ivec3(min(rest, rest - uvec3(size))) ^ below) + (size & below);
}
#endif

#define MOTES_BLEND_float(a, b, t) mix(a, b, t)
#define MOTES_BLEND_double(a, b, t) mix(a, b, double(t))
#define MOTES_BLEND_int(a, b, t) (t < 0.5 ? a : b)
#define MOTES_BLEND_uint MOTES_BLEND_int
#define MOTES_BLEND_bool MOTES_BLEND_int

#ifdef MOTES_ADDING
#include "amounts.glsl"
#endif

// A pass that may be run again, with other scales, keeps what it overwrites in its particle.
#ifdef MOTES_EACH_KEPT_WORD
layout(std430) restrict buffer motes_Kept { uint motes_kept[]; };
uniform uint motes_keeps, motes_restores; // This is the first of two possible runs; the second.
#define MOTES_IN_KEPT(word) motes_kept[(word) * motes_plane + motes_slot]

void motes_keep_or_restore(uint motes_slot, inout Particle motes_p) {
#define MOTES_KEEP(word, member, type) MOTES_PUT_##type(MOTES_IN_KEPT, word, motes_p.member)
#define MOTES_RESTORE(word, member, type) motes_p.member = MOTES_GET_##type(MOTES_IN_KEPT, word);
    if (motes_restores != 0u) { MOTES_EACH_KEPT_WORD(MOTES_RESTORE) }
    if (motes_keeps != 0u) { MOTES_EACH_KEPT_WORD(MOTES_KEEP) }
}
#endif
