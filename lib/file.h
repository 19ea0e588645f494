// Reading files within a limit, and as text.
#pragma once

#include "lib/error.h"

#include <stdint.h>
#include <stdio.h>

// Opens a regular file for reading, and gives its size. Never waits on a pipe or a device.
FILE *file_open(const char *path, uint64_t *size, Error *error);
// Appends the file's bytes to `out`.
bool file_read(const char *path, size_t limit, Text *out, Error *error);
// Fails, naming `path`, if the text holds a NUL byte.
bool file_check_text(const char *path, Text *text, Error *error);
// Removes byte-order marks, makes every line ending "\n" and every non-breaking space a plain one,
// in place. Fails as file_check_text does.
bool file_clean_text(const char *path, Text *text, Error *error);
// A file with no name, for what is too large to keep in memory. Returns its descriptor, or -1.
int file_open_scratch(Error *error);
