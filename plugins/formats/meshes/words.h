// Takes the text of an OBJ, MTL or STL file apart into lines, words and numbers, in place.
#pragma once

#include "lib/error.h"

typedef struct {
    const char *path;
    char *rest;  // Of the current line.
    char *after; // The next line, or null at the end.
    int line;
    bool is_obj; // As in OBJ and MTL, "#" starts a comment and a last "\" joins two lines.
} Words;

// Cleans the text, which must outlive the words, of whatever has been added in saving it.
bool words_start(Words *words, const char *path, Text *text, Error *error);
bool words_next_line(Words *words);
// Null at the end of the line.
char *words_next(Words *words);
// In any case. Null is no keyword.
bool word_is(const char *word, const char *keyword);
// Also takes Microsoft's ways to write a NaN, and with `takes_comma` a decimal comma.
bool word_number(char *word, bool takes_comma, double *value);

#define words_fail(words, error, ...) fail_at(error, (words)->path, (words)->line, __VA_ARGS__)
