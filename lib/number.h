// Numbers to and from text. motes never calls setlocale, so none of this depends on the locale.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The whole string must be one finite decimal number that a double can hold.
bool number_parse(const char *text, double *value);
// As above, with an optional k, M or G (powers of ten). The result must be a whole number >= 0.
bool number_parse_count(const char *text, double *value);
// As above, with an optional K, M, G or T (powers of two), which iB or B may follow.
bool number_parse_bytes(const char *text, double *value);

// Null if a float holds the value to its usual precision. Otherwise a phrase for a message, such as
// "too large for a float, which holds up to 3.4e38".
const char *number_float_misfit(double value);
// The same for a double, from text that number_parse has refused. Null too if that is no number.
const char *number_double_misfit(const char *text);

typedef struct {
    char text[32];
} NumberText;

// The fewest digits that read back as the same value.
NumberText number_float(float value);
NumberText number_double(double value);
// Such as "1.5 GiB".
NumberText number_bytes(double bytes);

// Stored scenes and journals may hold numbers that are too small for a float, and ran with those as
// 0. Writes 0 over each such item of a list of numbers, and returns whether there was any.
bool number_zero_tiny_items(char *list);
