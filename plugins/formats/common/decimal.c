#include "common/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// All of these are exact in a double.
static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

char *decimal_write_whole(char *out, int64_t value) {
    char digits[DECIMAL_ROOM], *first = digits + sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0) *--first = '-';
    return mempcpy(out, first, (size_t)(digits + sizeof digits - first));
}

// The eight digits of a number, one in each byte, with the first in the lowest. It splits the
// number in two halves, then each half in two, and so on, all side by side in one word.
static uint64_t eight_digits(uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x7f0000007fU;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t ones = twos * 103 >> 10 & 0x000f000f000f000fU;
    return ones | (twos - 10 * ones) << 8;
}

// From 0.0001 up, where "%g" has no exponent, a float needs at most 12 places. Its 24 bits times
// the 28 of 5^12 fit a double, so moving the point is exact, and there is only one rounding.
char *decimal_write_float(char *out, float value) {
    double size = fabs((double)value);
    if (size == 0 && !signbit(value)) return decimal_write_whole(out, 0);
    if (!(size > 1e-4 && size < 1e9)) return out + sprintf(out, "%.9g", (double)value);
    int places = (size < 1e8) + (size < 1e7) + (size < 1e6) + (size < 1e5) + (size < 1e4) +
                 (size < 1e3) + (size < 1e2) + (size < 1e1) + (size < 1) + (size < 1e-1) +
                 (size < 1e-2) + (size < 1e-3);
    uint32_t nine = (uint32_t)(size * tens[places] + 0x1p52 - 0x1p52);
    uint64_t rest = eight_digits(nine % 100000000), letters = rest | 0x3030303030303030U;
    int zeros = rest ? __builtin_clzll(rest) / 8 : 8; // At the end.

    // Copies of a fixed size are quickest, and what they put past the end is written over.
    *out = '-';
    out += value < 0;
    memcpy(out, "0.000000", 8); // NOLINT(bugprone-not-null-terminated-result)
    if (places > 8) out += places - 7;
    *out = (char)('0' + nine / 100000000);
    memcpy(out + 1, &letters, 8);
    if (places > 8) return out + 9 - zeros;
    out += 9 - places;
    if (zeros >= places) return out;
    letters >>= 8 * (8 - places);
    *out = '.';
    memcpy(out + 1, &letters, 8);
    return out + 1 + places - zeros;
}

static const char *read_digits(const char *at, uint64_t *number) {
    uint64_t sum = *number;
    for (unsigned digit; (digit = (unsigned)(*at - '0')) < 10; at++) sum = 10 * sum + digit;
    *number = sum;
    return at;
}

// Where both the digits and the power of ten are exact in a double, one division rounds correctly.
double decimal_read(const char *text, char **end) {
    uint64_t digits = 0;
    bool negative = *text == '-';
    const char *first = text + negative, *point = read_digits(first, &digits);
    const char *after = *point == '.' ? read_digits(point + 1, &digits) : point;
    long places = after > point ? after - point - 1 : 0, length = point - first + places;
    if (*after || length == 0 || length > 19 || digits >> 53) return strtod(text, end);
    *end = (char *)after;
    return (double)digits / (negative ? -tens[places] : tens[places]);
}
