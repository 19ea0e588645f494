// Turns amounts into whole numbers, whose totals do not depend on order, and adds those in memory.
// Each way of adding, which add_methods.h lists, has three macros:
//
//   MOTES_AMOUNT_method(value, scale)    a uvec3. x and y are the low and high words to add. z is
//                                        larger for a larger amount, and is for the notes.
//   MOTES_ADD_method(word, amount)       adds its low word to a word.
//   MOTES_NOTE_method(notes, z, ...)     notes an invocation's largest z, at the end of the pass.
#include "sums.glsl"
#define MOTES_DOUBLE_POWER(exponent) packDouble2x32(uvec2(0u, uint(1023 + (exponent)) << 20))

// The exponent of each scaled word's scale. It is part of the state.
layout(std140) uniform motes_Scales { ivec4 motes_scales[MOTES_ADDED_WORDS / 4u + 1u]; };
#define MOTES_SCALE_OF(word) motes_scales[(word) / 4u][(word) % 4u]

uvec2 motes_signed(uvec2 size, bool negative) {
    return negative ? uvec2(-size.x, ~size.y + uint(size.x == 0u)) : size;
}

uvec3 motes_fixed_amount(float value, float inverse_unit) {
    precise float units = value * inverse_unit;
    float size = roundEven(abs(units));
    uint high = uint(size * (1.0 / 4294967296.0)), low = uint(fma(float(high), -4294967296.0, size));
    return uvec3(motes_signed(uvec2(low, high), units < 0.0), floatBitsToUint(units) & 0x7fffffffu);
}

// The scaled value times 2^32, rounded to nearest, if that value is under 2^22. Converting between
// floats and ints is slow, so the whole part comes from the bits of a sum that has no fraction.
uvec3 motes_scaled_amount(float value, uint word) {
    const float ROUNDER = 12582912.0; // 1.5 times 2^23.
    precise float number = value * MOTES_FLOAT_POWER(MOTES_SCALE_OF(word)), rounded = number + ROUNDER;
    precise float rest = (number - (rounded - ROUNDER)) * 4294967296.0; // From -2^31 to 2^31.
    uint low = rest == 2147483648.0 ? 0x80000000u : uint(int(roundEven(rest)));
    uint high = floatBitsToUint(rounded) - floatBitsToUint(ROUNDER) - uint(rest < -0.5);
    return uvec3(low, high, floatBitsToUint(value) & 0x7fffffffu);
}

// Whether motes_scaled_amount loses nothing of the value.
bool motes_scales_exactly(float value, uint word) {
    precise float number = abs(value) * MOTES_FLOAT_POWER(MOTES_SCALE_OF(word)), units = number * 4294967296.0;
    return floatBitsToUint(value) << 1 == 0u || (units >= 1.0 && number < 4194304.0 && units == roundEven(units));
}

#ifdef MOTES_DOUBLES
// A number times 2^32, rounded to the nearest signed 64-bit number.
uvec2 motes_fixed_point(double number) {
    precise double size = roundEven(abs(number) * MOTES_DOUBLE_POWER(32));
    uint high = uint(size * MOTES_DOUBLE_POWER(-32));
    return motes_signed(uvec2(uint(size - double(high) * MOTES_DOUBLE_POWER(32)), high), number < 0.0LF);
}

uvec3 motes_fixed_amount(double value, double inverse_unit) {
    precise double units = value * inverse_unit;
    // As a float, an amount just inside the limit would round up to it.
    bool fits = (unpackDouble2x32(units).y & 0x7fffffffu) < 0x43e00000u;
    float noted = !fits ? 1e19 : units == 0.0LF ? 0.0 : abs(units) < 1000.0LF ? 1.0 : 1000.0;
    return uvec3(motes_fixed_point(units * MOTES_DOUBLE_POWER(-32)), floatBitsToUint(noted));
}

uvec3 motes_scaled_amount(double value, uint word) {
    precise double number = value * MOTES_DOUBLE_POWER(MOTES_SCALE_OF(word));
    uvec2 bits = unpackDouble2x32(value);
    return uvec3(motes_fixed_point(number), bits.y & 0x7fffffffu | uint(bits.x != 0u));
}

bool motes_scales_exactly(double value, uint word) {
    precise double units = abs(value) * MOTES_DOUBLE_POWER(MOTES_SCALE_OF(word)) * MOTES_DOUBLE_POWER(32);
    return value == 0.0LF || (units >= 1.0LF && units < MOTES_DOUBLE_POWER(63) && units == roundEven(units));
}
#endif

// The z of an amount that has no size to speak of, and of one that cannot be added.
const uint MOTES_PLAIN_AMOUNT = floatBitsToUint(1000.0), MOTES_BAD_AMOUNT = 0x7fffffffu;

uvec3 motes_plain_amount(uint word) {
    return uvec3(word, 0u, word != 0u ? MOTES_PLAIN_AMOUNT : 0u);
}

// Keys are combined by their maximum, so those for a minimum are inverted.
#define MOTES_EXTREME_OF(T) uvec3 motes_extreme(T value, uint inversion) { return motes_plain_amount(motes_key_of(value) ^ inversion); }
MOTES_EXTREME_OF(int)
MOTES_EXTREME_OF(uint)

uvec3 motes_extreme(float value, uint inversion) {
    bool is_nan = (floatBitsToUint(value) & 0x7fffffffu) > 0x7f800000u;
    return uvec3(motes_key_of(value) ^ inversion, 0u, is_nan ? MOTES_BAD_AMOUNT : MOTES_PLAIN_AMOUNT);
}

#define MOTES_AMOUNT_whole(value, scale) motes_plain_amount(uint(value))
#define MOTES_AMOUNT_flag MOTES_AMOUNT_whole
#define MOTES_AMOUNT_fixed motes_fixed_amount
#define MOTES_AMOUNT_scaled motes_scaled_amount
#define MOTES_AMOUNT_min(value, scale) motes_extreme(value, ~0u)
#define MOTES_AMOUNT_max(value, scale) motes_extreme(value, 0u)

// `amount.z` is left with what the low word held.
#define MOTES_ADD_whole(word, amount) if (amount.x != 0u) atomicAdd(word, amount.x);
#define MOTES_ADD_flag(word, amount) if (amount.x != 0u) word = 1u;
#define MOTES_ADD_fixed(word, amount) if (amount.x != 0u) amount.z = atomicAdd(word, amount.x);
#define MOTES_ADD_scaled MOTES_ADD_fixed
#define MOTES_ADD_max(word, amount) if (amount.x != 0u) atomicMax(word, amount.x);
#define MOTES_ADD_min MOTES_ADD_max

// A 64-bit amount goes on to a high word, with any carry. `spill` is what the signed result could not
// hold, in multiples of 2^64. However adds interleave, the words and the spills total the same.
#define MOTES_ADD_HIGH(word, amount)                                                               \
    amount.x = amount.y + uint(amount.z > ~amount.x);                                              \
    if (amount.x != 0u) amount.z = atomicAdd(word, amount.x);
#define MOTES_OVERFLOW(amount) ((amount.z ^ amount.z + amount.x) & (amount.y ^ amount.z + amount.x))
#define MOTES_SPILL_OF(amount) (int(amount.z + amount.x) < 0 ? 1u : ~0u)

// Thousands of invocations may have the same thing to note, so most only read it.
void motes_note(uint note) {
    if (motes_sums[note] != motes_landing) motes_sums[note] = motes_landing;
}

#define MOTES_NOTES_OF(word) (((word) + 1u) * MOTES_NOTES)

// `largest` holds the bits of the largest size of amount, in units. NaN counts as largest of all.
void motes_note_size(uint word, uint largest) {
    if (largest != 0u)
        motes_note(MOTES_NOTES_OF(word) + (largest < floatBitsToUint(1000.0) ? MOTES_NOTE_SMALL :
                   largest < floatBitsToUint(9223372036854775808.0) ? MOTES_NOTE_ADDED : MOTES_NOTE_REFUSED));
}

// `largest` holds the high word of the largest size of amount.
void motes_note_exponent(uint word, uint largest, bool is_double) {
    uint notes = MOTES_NOTES_OF(word);
    if (motes_group() == 0u && gl_LocalInvocationIndex == 0u)
        motes_sums[notes + MOTES_NOTE_SCALE] = uint(MOTES_SCALE_OF(word));
    if (largest == 0u) return;
    uint exponent = is_double ? largest >> 20 : motes_finite(largest) ? (largest >> 23) + 1023u - 127u : 2047u;
    uint note = motes_landing << MOTES_EXPONENT_BITS | exponent;
    if (motes_sums[notes + MOTES_NOTE_LARGEST] < note) atomicMax(motes_sums[notes + MOTES_NOTE_LARGEST], note);
}

#define MOTES_IS_DOUBLE_float false
#define MOTES_IS_DOUBLE_double true
#define MOTES_NOTE_scaled(word, largest, type) motes_note_exponent(word, largest, MOTES_IS_DOUBLE_##type);
#define MOTES_NOTE_fixed(word, largest, type) motes_note_size(word, largest);
#define MOTES_NOTE_whole MOTES_NOTE_fixed
#define MOTES_NOTE_flag MOTES_NOTE_fixed
#define MOTES_NOTE_min MOTES_NOTE_fixed
#define MOTES_NOTE_max MOTES_NOTE_fixed

#ifdef MOTES_BINS
// Adds a piece of a significand, whose lowest bit is `position` bits above the type's least value.
void motes_add_to_bin(motes_Bins bins, uint word, uint total, uint piece, uint position, bool negative) {
    uint bin = word * bins.in_word + position / 32u, at = bins.first_plane + 3u * bin * bins.totals + total;
    uvec3 amount = uvec3(motes_signed(uvec2(piece << position % 32u, piece >> 1 >> 31u - position % 32u), negative), 0u);
    motes_note(bins.first_note + bin);
    MOTES_ADD_fixed(motes_sums[at], amount)
    MOTES_ADD_HIGH(motes_sums[at + bins.totals], amount)
    if (int(MOTES_OVERFLOW(amount)) < 0) atomicAdd(motes_sums[at + 2u * bins.totals], MOTES_SPILL_OF(amount));
}

void motes_add_exactly(motes_Bins bins, uint word, uint total, float value) {
    uint bits = floatBitsToUint(value), exponent = bits >> 23 & 0xffu;
    uint significand = bits & 0x7fffffu | min(exponent, 1u) << 23;
    motes_add_to_bin(bins, word, total, significand, max(exponent, 1u) - 1u, int(bits) < 0);
}

#ifdef MOTES_DOUBLES
// In pieces of 26 and 27 bits.
void motes_add_exactly(motes_Bins bins, uint word, uint total, double value) {
    uvec2 bits = unpackDouble2x32(value);
    uint exponent = bits.y >> 20 & 0x7ffu, position = max(exponent, 1u) - 1u;
    uint upper = (bits.y & 0xfffffu | min(exponent, 1u) << 20) << 6 | bits.x >> 26;
    motes_add_to_bin(bins, word, total, bits.x & 0x3ffffffu, position, int(bits.y) < 0);
    motes_add_to_bin(bins, word, total, upper, position + 26u, int(bits.y) < 0);
}
#endif
#endif
