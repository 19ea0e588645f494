// Each work group's share of one field's statistics, over the rows that are wholly finite.
//
// Sums are kept in whole numbers, so they depend on no order and need no doubles. Each value is cut
// into 32-bit digits at fixed powers of two, and each place has its own 64-bit total. Only the four
// highest places that any value reaches are kept, which is at least 96 bits below the largest.
#include <behaviour/common.glsl>
#include "living.glsl"
#include "numbers.glsl"
layout(local_size_x = 128) in;

const uint ROWS = STATS_ROWS;

struct Sum {
    uvec4 low, high; // The halves of each place's total, with the highest place in x.
    int place;       // Of x, whose unit is 2^(32 * place - STATS_BIAS).
};

// The extremes are keys that sort as the values do. That of the least has its bits flipped.
struct Totals {
    Sum values, squares;
    uvec2 least, most;
};

// The same for a work group, as host/state/statistics.c reads it.
const uint VALUES = 0u, SQUARES = 9u, LEAST = 18u, MOST = 20u, COMPONENT_WORDS = 22u;
const uint FINITE = 4u * COMPONENT_WORDS, DEAD = FINITE + 1u, RESULT_WORDS = DEAD + 1u;
shared uint result[RESULT_WORDS];

layout(std430) restrict readonly buffer Store { uint store[]; };
layout(std430) restrict writeonly buffer Results { uint results[]; };
// Each word that holds an exponent, and the bits of it that do.
layout(std430) restrict readonly buffer Exponents { uvec2 exponents[]; };

uniform uint count, exponent_count, first_result, first_id;
#define WORD_OF(row, word) store[(word) * (MOTES_PLANE(count)) + (row)]
uniform uint field, width, scalar; // Its first word, its components (none, to count only) and type.

uvec4 lowered(uvec4 digits, int places) {
    if ((places & 1) != 0) digits = uvec4(0u, digits.xyz);
    if ((places & 2) != 0) digits = uvec4(0u, 0u, digits.xy);
    return places > 3 ? uvec4(0u) : digits;
}

Sum raised(Sum sum, int place) {
    return Sum(lowered(sum.low, place - sum.place), lowered(sum.high, place - sum.place), place);
}

void add(inout Sum sum, Number number) {
    int place = number.exponent + STATS_BIAS >> 5, shift = number.exponent & 31;
    if (place > sum.place) sum = raised(sum, place);
    uvec3 cut = uvec3(0u, number.digits.yx) << shift | uvec3(number.digits.yx, 0u) >> 1 >> 31 - shift;
    uvec4 digits = lowered(uvec4(cut, 0u), sum.place - place);
    if (number.negative) {
        sum.high -= min(digits, 1u);
        digits = -digits;
    }
    sum.low += digits;
    sum.high += uvec4(lessThan(sum.low, digits));
}

// Exact for a 32-bit type, and good to 60 bits for a double.
Number square(Number number) {
    uvec2 digits;
    umulExtended(number.digits.y, number.digits.y, digits.y, digits.x);
    if (number.digits.x != 0u) {
        uint middle, unused, carry;
        umulExtended(number.digits.y, number.digits.x, middle, unused);
        digits.x = uaddCarry(digits.x, middle << 1, carry);
        digits.y += carry + (middle >> 31);
    }
    return Number(false, digits, 2 * number.exponent);
}

uvec2 greater(uvec2 a, uvec2 b) {
    return a.y > b.y || (a.y == b.y && a.x > b.x) ? a : b;
}

void include(inout Totals totals, uint row, uint component) {
    int type = int(scalar);
    uint plane = MOTES_PLANE(count), at = (field + component * (type == DOUBLE ? 2u : 1u)) * plane + row;
    uvec2 bits = uvec2(0u, store[at]);
    if (type == DOUBLE) bits = uvec2(bits.y, store[at + plane]);
    Number number = take_apart(bits, type);
    uvec2 key = number.negative && type != INT ? ~bits : bits ^ uvec2(0u, 0x80000000u);
    if (type == UINT) key = bits;
    totals.least = greater(totals.least, ~key);
    totals.most = greater(totals.most, key);
    add(totals.values, number);
    add(totals.squares, square(number));
}

void share_sum(uint at, Sum sum) {
    sum = raised(sum, int(result[at + 8u]));
    for (uint i = 0u; i < 4u; i++) {
        uint before = atomicAdd(result[at + i], sum.low[i]);
        atomicAdd(result[at + 4u + i], sum.high[i] + uint(before + sum.low[i] < before));
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex, lanes = gl_WorkGroupSize.x, finite = 0u, dead = 0u;
    const Sum nothing = Sum(uvec4(0u), uvec4(0u), 0);
    Totals mine[4];
    for (uint c = 0u; c < width; c++) mine[c] = Totals(nothing, nothing, uvec2(0u), uvec2(0u));
    for (uint first = gl_WorkGroupID.x * lanes * ROWS + lane; first < count; first += gl_NumWorkGroups.x * lanes * ROWS) {
        uint good = (1u << min((count - first + lanes - 1u) / lanes, ROWS)) - 1u; // A bit for each row.
        for (uint left = has_lives != 0u ? good : 0u; left != 0u; left &= left - 1u) {
            if (!IS_DEAD(WORD_OF, first_id, first + uint(findLSB(left)) * lanes)) continue;
            good &= ~(left & -left);
            dead++;
        }
        for (uint i = 0u; i < exponent_count; i++) {
            uint start = exponents[i].x * MOTES_PLANE(count), mask = exponents[i].y;
            for (uint row = 0u; row < ROWS; row++)
                good &= ~(uint((store[start + min(first + row * lanes, count - 1u)] & mask) == mask) << row);
        }
        finite += uint(bitCount(good));
        for (uint c = 0u; c < width; c++) {
            Totals totals = mine[c];
            for (uint left = good; left != 0u; left &= left - 1u) include(totals, first + uint(findLSB(left)) * lanes, c);
            mine[c] = totals;
        }
    }

    // The group first agrees on the highest places and the keys' high words, and then on the rest.
    if (lane < RESULT_WORDS) result[lane] = 0u;
    barrier();
    atomicAdd(result[FINITE], finite);
    atomicAdd(result[DEAD], dead);
    for (uint c = 0u, at = 0u; c < width; c++, at += COMPONENT_WORDS) {
        atomicMax(result[at + VALUES + 8u], uint(mine[c].values.place));
        atomicMax(result[at + SQUARES + 8u], uint(mine[c].squares.place));
        atomicMax(result[at + LEAST + 1u], mine[c].least.y);
        atomicMax(result[at + MOST + 1u], mine[c].most.y);
    }
    barrier();
    for (uint c = 0u, at = 0u; c < width; c++, at += COMPONENT_WORDS) {
        share_sum(at + VALUES, mine[c].values);
        share_sum(at + SQUARES, mine[c].squares);
        if (mine[c].least.y == result[at + LEAST + 1u]) atomicMax(result[at + LEAST], mine[c].least.x);
        if (mine[c].most.y == result[at + MOST + 1u]) atomicMax(result[at + MOST], mine[c].most.x);
    }
    barrier();
    if (lane < RESULT_WORDS) results[(first_result + gl_WorkGroupID.x) * RESULT_WORDS + lane] = result[lane];
}
