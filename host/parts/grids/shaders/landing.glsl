// What the two kernels that land a pass's adds share. Each takes totals out of the sums, leaving
// zeros, and combines them with the cells.
#include "formats.glsl"

layout(std430) restrict buffer Record { uint fault_site, fault_step; };

uniform uint words, plane, first_sum;
uniform uint first_word;       // The grid's, among the formats.
uniform uint step, fault_code; // adds.h says how the code is made.
uniform uint may_coarsen;

const uint AMOUNT_FAULT = ADDS_FAULT_OF_AMOUNT;

#ifdef DOUBLES
#define MOTES_DOUBLE_POWER(exponent) packDouble2x32(uvec2(0u, uint(1023 + (exponent)) << 20))
#endif

// The greatest code wins, so the fault that is reported does not depend on order.
void report(uint code) {
    atomicMax(fault_site, fault_code | code);
    fault_step = step;
}

bool was_refused(Format format, uvec4 notes) {
    if (format.method == ADD_SCALED) return largest_exponent(notes) == NOT_FINITE;
    return notes[MOTES_NOTE_REFUSED] == motes_landing;
}

// One invocation does this for each word that was added to. A large grid's scale follows shrinking
// amounts at once and growing ones slowly, so that amounts which waver seldom make a pass run twice.
void finish_word(Format format, uvec4 notes, uint word) {
    if (was_refused(format, notes)) {
        report(AMOUNT_FAULT | word);
    } else if (format.method == ADD_SCALED) {
        int scale = int(notes[MOTES_NOTE_SCALE]), best = best_scale(format, notes);
        bool at_once = format.is_exact != 0u || best >= scale || margin(notes) > 12;
        scales[first_word + word] = at_once ? best : scale - int(may_coarsen);
    }
}

// Whether a 96-bit number in two's complement fits in 64 bits.
bool is_narrow(uvec3 total) {
    return total.z == uint(int(total.y) >> 31);
}

// Shifts a 96-bit number right until it fits in 64 bits, and adds the shift to `exponent`. The
// lowest bit is set if any bit is lost, so that rounding the result is as good as rounding the whole.
uvec2 narrowed(uvec3 total, inout int exponent) {
    if (is_narrow(total)) return total.xy;
    int shift = findMSB(int(total.z)) + 2;
    exponent += shift;
    return total.xy >> 1 >> shift - 1 | total.yz << 32 - shift | uvec2(total.x << 32 - shift != 0u, 0u);
}

// A signed 64-bit number, rounded once.
float to_float(uvec2 total) {
    bool negative = int(total.y) < 0;
    if (negative) total = uvec2(-total.x, ~total.y + uint(total.x == 0u));
    int shift = findMSB(total.y) + 1;
    uint top = total.x;
    if (shift > 0) {
        uint lost = total.x << 32 - shift;
        top = total.y << 32 - shift | total.x >> 1 >> shift - 1 | uint(lost != 0u);
    }
    // In halves, since some drivers round a uint above 2^31 twice.
    precise float size = float(top & 0xffff0000u) + float(top & 0xffffu);
    return (negative ? -size : size) * MOTES_FLOAT_POWER(shift);
}

// A cell after a total of floats or doubles has been added to it. A scaled total counts units of 2
// to the power `exponent`. That power is applied in halves, since it may be beyond the type's range.
uvec2 summed(uvec2 cell, uvec3 total, int exponent, Format format, uint word) {
    bool is_fixed = format.method == ADD_FIXED;
    if (is_fixed && !is_narrow(total)) report(word);
    uvec2 units = narrowed(total, exponent);
    int half_exponent = exponent >> 1;
#ifdef DOUBLES
    if (format.scalar == DOUBLE) {
        precise double amount = double(int(units.y)) * MOTES_DOUBLE_POWER(32) + double(units.x);
        amount = is_fixed ? amount * packDouble2x32(format.exact_unit)
                          : amount * MOTES_DOUBLE_POWER(half_exponent) * MOTES_DOUBLE_POWER(exponent - half_exponent);
        precise double sum = packDouble2x32(cell) + amount;
        if ((~unpackDouble2x32(sum).y & 0x7ff00000u) == 0u && (~cell.y & 0x7ff00000u) != 0u) report(word);
        return unpackDouble2x32(sum);
    }
#endif
    precise float amount = to_float(units);
    amount = is_fixed ? amount * format.unit : amount * MOTES_FLOAT_POWER(half_exponent) * MOTES_FLOAT_POWER(exponent - half_exponent);
    precise float sum = uintBitsToFloat(cell.x) + amount;
    if (!motes_finite(floatBitsToUint(sum)) && motes_finite(cell.x)) report(word);
    return uvec2(floatBitsToUint(sum), cell.y);
}

// The cell's value or the amounts' extreme, whichever goes further. For a minimum, keys are inverted.
uint extreme_of(uint cell, uint key, Format format) {
    uint inversion = format.method == ADD_MIN ? ~0u : 0u;
    uint own = format.scalar == FLOAT ? motes_key_of(uintBitsToFloat(cell)) : format.scalar == INT ? motes_key_of(int(cell)) : cell;
    if ((own ^ inversion) >= key) return cell;
    key ^= inversion;
    if (format.scalar == FLOAT) return int(key) < 0 ? key ^ 0x80000000u : ~key;
    return format.scalar == INT ? key ^ 0x80000000u : key;
}

// A word of a cell after a total has landed in it, and for a double the next word too.
uvec2 landed(uvec2 cell, uvec3 total, int exponent, Format format, uint word) {
    if (total == uvec3(0u)) return cell;
    if (format.method == ADD_WHOLE) return uvec2(cell.x + total.x, cell.y);
    if (format.method == ADD_FLAG) return uvec2(1u, cell.y);
    if (format.method >= ADD_MIN) return uvec2(extreme_of(cell.x, total.x, format), cell.y);
    return summed(cell, total, exponent, format, word);
}

bool is_real(Format format) {
    return format.method == ADD_FIXED || format.method == ADD_SCALED;
}

int unit_exponent(Format format, uvec4 notes) {
    return format.method == ADD_SCALED ? -32 - int(notes[MOTES_NOTE_SCALE]) : 0;
}
