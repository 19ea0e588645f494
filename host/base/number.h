// Numbers to and from text. motes never calls setlocale, so none of this depends on the locale.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The whole string must be one finite decimal number.
bool number_parse(const char *text, double *value);
// As above, with an optional k, M or G (powers of ten). The result must be a whole number >= 0.
bool number_parse_count(const char *text, double *value);
// As above, with an optional K, M, G or T (powers of two), which iB or B may follow.
bool number_parse_bytes(const char *text, double *value);

typedef struct {
    char text[32];
} NumberText;

// The fewest digits that read back as the same value.
NumberText number_float(float value);
NumberText number_double(double value);
// Such as "1.5 GiB".
NumberText number_bytes(double bytes);
