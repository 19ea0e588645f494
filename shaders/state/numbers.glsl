// Takes stored numbers of every scalar type apart, and puts them together as another type. It all
// works on the bits, since many GPUs are slow with doubles, and some flush tiny floats to zero.

const int FLOAT = 0, INT = 1, UINT = 2, BOOL = 3, DOUBLE = 4; // As in host/base/layout.h.

// A finite value is `digits` * 2^(exponent - 64). Of a uvec2, x is the low word.
struct Number {
    bool negative;
    uvec2 digits;
    int exponent;
};

// A 32-bit type is in `bits.y`, and `bits.x` is zero.
Number take_apart(uvec2 bits, int type) {
    Number number = Number(type != UINT && int(bits.y) < 0, bits, 32);
    if (type == FLOAT || type == DOUBLE) {
        uint size = type == FLOAT ? 8u : 11u, biased = bits.y << 1 >> 32u - size;
        uint high = (bits.y << size | bits.x >> 32u - size) & 0x7fffffffu;
        number.digits = uvec2(bits.x << size, high | min(biased, 1u) << 31);
        number.exponent = int(max(biased, 1u)) - (type == FLOAT ? 126 : 1022);
    } else if (number.negative) {
        number.digits.y = -bits.y;
    }
    return number;
}

// Shifts a 64-bit number left by any amount, or right if that is negative.
uvec2 shifted(uvec2 value, int by) {
    ivec4 left = by + ivec4(0, 32, -32, 0);
    uvec4 parts = value.xyxy << uvec4(clamp(left, 0, 31)) >> uvec4(clamp(-left, 0, 31));
    parts *= uvec4(lessThan(abs(left), ivec4(32)));
    return parts.xz | parts.yw;
}

// As in C: to the nearest float, or toward zero for a whole number. Whole numbers saturate, and
// take NaN as zero. Both the argument and the result are as take_apart wants them.
uvec2 convert(uvec2 bits, int from, int to) {
    Number number = take_apart(bits, from);
    bool zero = number.digits == uvec2(0u), special = number.exponent == (from == FLOAT ? 129 : 1025);
    bool nan = special && number.digits != uvec2(0u, 0x80000000u);
    if (to == BOOL) return uvec2(0u, !zero && !nan);
    // With its first digit a one, the value is at least 2^(exponent - 1).
    int spare = number.digits.y != 0u ? 31 - findMSB(number.digits.y) : 63 - findMSB(number.digits.x);
    uvec2 digits = shifted(number.digits, spare);
    int exponent = number.exponent - spare;
    uint sign_bit = uint(number.negative) << 31;

    if (to == INT || to == UINT) {
        uint size = nan ? 0u : exponent > 32 ? ~0u : exponent > 0 ? digits.y >> 32 - exponent : 0u;
        if (to == UINT) return uvec2(0u, number.negative ? 0u : size);
        return uvec2(0u, number.negative ? -min(size, 0x80000000u) : min(size, 0x7fffffffu));
    }
    if (zero) return uvec2(0u, sign_bit);
    // In both forms the leading one is added to the exponent's bits, as is any carry from rounding.
    if (to == DOUBLE) {
        if (special) return uvec2(0u, sign_bit | (nan ? 0x7ff80000u : 0x7ff00000u));
        return uvec2(digits.y << 21, sign_bit | (uint(exponent + 1021) << 20) + (digits.y >> 11));
    }
    if (exponent > 128) return uvec2(0u, sign_bit | (nan ? 0x7fc00000u : 0x7f800000u));
    if (exponent < -149) return uvec2(0u, sign_bit);
    int kept = 24 + min(exponent + 125, 0);
    uint mantissa = digits.y >> 1 >> 31 - kept, rest = digits.y << kept | uint(digits.x != 0u);
    mantissa += uint((rest | mantissa & 1u) > 0x80000000u);
    return uvec2(0u, sign_bit | (uint(max(exponent + 125, 0)) << 23) + mantissa);
}
