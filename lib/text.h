// Strings: a growable buffer, lists, name-value pairs, and suggestions for misspelt names.
#pragma once

#include "lib/memory.h"

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define PRINTF_LIKE_V(at) __attribute__((format(printf, at, 0)))

// Zeroed, it is empty. `data` is terminated, but null until something is added.
typedef struct {
    char *data;
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vformat(Text *text, const char *format, va_list arguments) PRINTF_LIKE_V(2);
const char *text_string(const Text *text);
// Hands the string to the caller, and leaves the text empty.
char *text_take(Text *text);
void text_free(Text *text);

// The caller frees what these return. A copy of null is null.
char *string_copy(const char *string);
// A copy of what comes before the first of any of the characters in `stops`.
char *string_before(const char *string, const char *stops);
char *string_format(const char *format, ...) PRINTF_LIKE(1);
char *string_vformat(const char *format, va_list arguments) PRINTF_LIKE_V(1);
// Frees *slot and puts a copy of `string` there.
void string_replace(char **slot, const char *string);
// Copies as much as fits.
void string_put(char *out, size_t size, const char *string);
// Null equals only null.
bool string_is(const char *a, const char *b);
bool string_starts(const char *string, const char *prefix);
// Whether it can be part of a name in C or GLSL.
bool is_word_letter(char c);
// Cuts white space from both ends, in place.
char *string_trim(char *string);

typedef ARRAY(char *) Strings;
void strings_add(Strings *strings, const char *string);
bool strings_have(const Strings *strings, const char *string);
void strings_sort(Strings *strings);
// Frees all but the first `count`.
void strings_truncate(Strings *strings, size_t count);
void strings_free(Strings *strings);

typedef struct {
    char *name, *value;
    int line; // Where a file gave it, or 0.
} Pair;

// Kept in the order of their last setting.
typedef ARRAY(Pair) Pairs;
Pair *pairs_set(Pairs *pairs, const char *name, const char *value);
const char *pairs_get(const Pairs *pairs, const char *name);
void pairs_remove(Pairs *pairs, const char *name);
Pairs pairs_copy(const Pairs *pairs);
void pairs_free(Pairs *pairs);

// Finds the valid name nearest to a wrong one: set `wrong`, offer each name, then read `hint`.
typedef struct {
    const char *wrong;
    size_t offers;
    size_t distance; // To the best name so far, hinted or not. 0 means the same but for case.
    char hint[128];  // "; did you mean 'x'?", or empty if no name was close.
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);
