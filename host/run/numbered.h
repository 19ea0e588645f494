// File names with a place for a number, such as out/%05d.png.
#pragma once

#include "lib/error.h"

#include <stdint.h>

// The %d or %0Nd in a name.
typedef struct {
    const char *start, *end;
    int width;
} Placeholder;

// False unless the file name holds exactly one placeholder. Every other % is plain text.
bool numbered_find(const char *path, Placeholder *placeholder);
bool numbered_is_pattern(const char *path);
// The name with the number in it. A name that is no pattern stays as it is. The caller frees it.
char *numbered_path(const char *pattern, uint64_t number);
// Whether the file of that number can be written. Makes a pattern's folders.
bool numbered_check_writable(const char *pattern, uint64_t number, Error *error);
