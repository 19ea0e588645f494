// What the kernels that follow a pass's adds know of each word of the cells, and how they choose
// the scale of the next pass's amounts.
#include <behaviour/common.glsl>
#include "sums.glsl"
layout(local_size_x = 256) in;

struct Format {
    uint scalar; // SCALAR_FLOAT or its like.
    uint method; // An AddMethod.
    uint is_exact; // It is scaled, and its grid has bins.
    float unit;
    uvec2 exact_unit; // The bits of a double.
};

// Both have an item for each word of all the grids that are added to.
layout(std430) restrict readonly buffer Formats { Format formats[]; };
layout(std430) restrict buffer Scales { int scales[]; };

const uint FLOAT = SCALAR_FLOAT, INT = SCALAR_INT, DOUBLE = SCALAR_DOUBLE;
const int NOT_FINITE = 1024;

uvec4 notes_at(uint four) {
#ifdef MOTES_SUMS_IN_FOURS
    return motes_sums[four];
#else
    return uvec4(motes_sums[4u * four], motes_sums[4u * four + 1u], motes_sums[4u * four + 2u], motes_sums[4u * four + 3u]);
#endif
}

uvec4 notes_of(uint word) {
    return notes_at(word + 1u);
}

// A pass that had a fault of its own lands nothing.
bool stopped() {
    return notes_at(0u)[MOTES_NOTE_STOPPED] == motes_landing;
}

bool was_added_to(Format format, uvec4 notes) {
    if (format.method == ADD_SCALED) return notes[MOTES_NOTE_LARGEST] >> MOTES_EXPONENT_BITS == motes_landing;
    return any(equal(notes, uvec4(motes_landing)));
}

// Of a scaled word: the largest amount was at least 2 to this power, and under twice that.
int largest_exponent(uvec4 notes) {
    return int(notes[MOTES_NOTE_LARGEST] & (1u << MOTES_EXPONENT_BITS) - 1u) - 1023;
}

// A large grid needs the largest amount, once scaled, to be at least a half, so that rounding moves
// an amount by at most 2^-32 of it; and under 2^22, which is as far as motes_scaled_amount goes. Near
// the bottom of that range, most amounts take one atomic and not two. A small grid is exact at any
// scale, and is quickest if few amounts need a bin.
int best_scale(Format format, uvec4 notes) {
    int wanted = format.is_exact != 0u ? 17 : 0;
    int most = format.scalar == DOUBLE ? 1023 : 127; // The scale itself must be a normal number.
    return clamp(wanted - largest_exponent(notes), 1 - most, most);
}

// How many times the largest amount, once scaled, could be halved and still be at least 1.
int margin(uvec4 notes) {
    return largest_exponent(notes) + int(notes[MOTES_NOTE_SCALE]);
}
