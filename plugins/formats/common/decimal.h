// Quick ways between numbers and decimal text, for tables with millions of them. Each gives exactly
// what the C library does, and leaves the rare cases to it.
#pragma once

#include <stdint.h>

// The most letters that a writer needs. None ends its text with a zero.
enum { DECIMAL_ROOM = 32 };

// As "%.9g". Returns the end of the text.
char *decimal_write_float(char *out, float value);
char *decimal_write_whole(char *out, int64_t value);
// As strtod.
double decimal_read(const char *text, char **end);
