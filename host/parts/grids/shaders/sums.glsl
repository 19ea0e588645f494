// Where adds wait until their pass ends. adds.c lays the buffer out.
//
// The buffer starts with notes of what happened in a pass. A note is set by writing the number of that
// pass's landing, so none ever needs clearing. Then each grid has three planes for each word of its
// cells: the low, high and top words of a 96-bit total. Only floats and doubles use all three.
//
// A small grid's scaled fields also have bins, for the amounts that are not whole multiples of the
// unit. A bin is a 96-bit total too, for amounts whose exponents lie within a range of 32.

uniform uint motes_landing;

const uint MOTES_NOTE_STOPPED = 0u; // The one note for the whole pass: it had a fault.
// Each word of each grid has four notes. These are the notes of a word that is not scaled:
const uint MOTES_NOTE_SMALL = MOTES_SUMS_SMALL; // An invocation's largest amount was under 1,000 units.
const uint MOTES_NOTE_ADDED = MOTES_SUMS_ADDED; // It was larger, or was not a float to be summed.
const uint MOTES_NOTE_REFUSED = 2u; // It was too large, or not a number.
// These are the notes of a word that is scaled:
const uint MOTES_NOTE_LARGEST = 0u; // The landing, above the exponent of the largest amount as a double has it.
const uint MOTES_NOTE_SCALE = 1u;   // The pass multiplied amounts by 2 to this power. The unit is 2^-32 of that.
const uint MOTES_NOTE_BINNED = 2u;  // A bin has been written.
// Both have this one:
const uint MOTES_NOTE_SPILLED = 3u; // The top plane has been written.
const uint MOTES_NOTES = MOTES_SUMS_NOTES;

const uint MOTES_EXPONENT_BITS = 11u;

const uint MOTES_SHARES = MOTES_SUMS_SHARES; // How many totals a grid of one cell has.

layout(std430) restrict buffer motes_Sums {
#ifdef MOTES_SUMS_IN_FOURS
    uvec4 motes_sums[];
#else
    uint motes_sums[];
#endif
};

// Where a grid's bins are. Each has a note, and three planes of `totals` words.
struct motes_Bins {
    uint first_note, first_plane;
    uint in_word; // How many bins each word of a cell has. It is 0 if the grid is too large for any.
    uint totals;
    uint stride; // From one of a cell's totals to its next.
};

#define MOTES_FLOAT_POWER(exponent) uintBitsToFloat(uint(127 + (exponent)) << 23)

// Whole numbers in the same order as the values that they stand for.
uint motes_key_of(uint value) { return value; }
uint motes_key_of(int value) { return uint(value) ^ 0x80000000u; }
uint motes_key_of(float value) {
    uint bits = floatBitsToUint(value);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}
