// Reading whole files within a limit, and writing files so that a failure never damages one.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

// Opens a regular file for reading, and gives its size. Never waits on a pipe or a device.
FILE *file_open(const char *path, uint64_t *size, Error *error);
// Appends the file's bytes to `out`.
bool file_read(const char *path, size_t limit, Text *out, Error *error);
// Makes text as editors save it plain, in place: no byte-order mark, "\n" for every line ending,
// and a space for each non-breaking one. Fails, naming `path`, on bytes that no UTF-8 text holds.
bool file_clean_text(const char *path, Text *text, Error *error);
// Makes the folders that lead to the file `path`.
bool file_make_folders(const char *path, Error *error);

// A file that takes its name only when it is complete.
typedef struct {
    FILE *stream;
    char *path;      // With links resolved, so that saving through a link keeps the link.
    char *temporary; // Beside `path`.
} NewFile;

bool new_file_open(NewFile *file, const char *path, Error *error);
// Always closes. If `keep`, and every write worked, the file replaces any old one. Otherwise it is
// removed and the result is false.
bool new_file_close(NewFile *file, bool keep, Error *error);
// The same for bytes in memory.
bool file_write(const char *path, const void *bytes, size_t size, Error *error);
// Whether a new file could be written at `path`. It changes nothing.
bool file_check_writable(const char *path, Error *error);

// For a file that grows while others read it: replaces any old one with `start`, as file_write
// does.
FILE *file_begin(const char *path, const Text *start, Error *error);
// Adds all of `text`, or none of it. `path` is for the message.
bool file_append(FILE *stream, const char *path, const Text *text, Error *error);
