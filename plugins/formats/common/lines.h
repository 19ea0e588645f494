// A file read a line at a time in bounded memory, whatever its line endings.
#pragma once

#include "lib/error.h"

#include <stdint.h>
#include <stdio.h>

enum { LINE_LIMIT = 4 << 20 };

typedef struct {
    int64_t offset;
    int number;    // Of the line last read.
    bool after_cr; // The line last read ended in "\r", so a "\n" that follows belongs to it.
} LinePlace;

typedef struct {
    char *path;
    FILE *stream;
    uint64_t size;
    LinePlace place;
    Text text;    // The line last read, cleaned as by file_clean_text, without its ending.
    bool failed;  // Tells a failure of lines_next from the end of the file.
    bool borrows; // The stream is not its own to close.
} Lines;

bool lines_open(Lines *lines, const char *path, Error *error);
// A second reader of the same file, even if another has since taken its name.
bool lines_open_again(Lines *lines, const Lines *open, Error *error);
void lines_close(Lines *lines);
bool lines_next(Lines *lines, Error *error);
// Goes to a place that `lines->place` held earlier.
void lines_seek(Lines *lines, LinePlace place);

// Fails at the line last read.
#define lines_fail(lines, error, ...)                                                              \
    fail_at(error, (lines)->path, (lines)->place.number, __VA_ARGS__)
