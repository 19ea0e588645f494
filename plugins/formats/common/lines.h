// A file read a line at a time in bounded memory, whatever its line endings.
#pragma once

#include "lib/error.h"

#include <stdint.h>
#include <stdio.h>

enum { LINE_LIMIT = 4 << 20 };

typedef struct {
    int64_t offset;
    int number; // Of the line last read.
} LinePlace;

typedef struct {
    char *path;
    FILE *stream;
    uint64_t size;
    LinePlace place;     // Set it to what it held earlier to go back. The stream's own is not used.
    Text text;           // The line last read, cleaned as by file_clean_text, without its ending.
    bool failed;         // Tells a failure of lines_next from the end of the file.
    bool borrows;        // The stream is not its own to close.
    bool had_cr, had_lf; // How the line last read ended.
    char block[4096];    // The file from `block_start` to `block_end`, and then a zero.
    int64_t block_start, block_end;
} Lines;

bool lines_open(Lines *lines, const char *path, Error *error);
void lines_close(Lines *lines);
bool lines_next(Lines *lines, Error *error);
// Goes on to the next line that is not blank. False if there is none.
bool lines_next_filled(Lines *lines, Error *error);

// Fails at the line last read.
#define lines_fail(lines, error, ...)                                                              \
    fail_at(error, (lines)->path, (lines)->place.number, __VA_ARGS__)
