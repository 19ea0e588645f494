// Numbered files, such as out/%05d.vtp, and the index that ParaView opens.
#pragma once

#include "base/error.h"

#include <stdint.h>

// Whether the file name holds exactly one %d or %0Nd. Every other % is plain text.
bool series_is_pattern(const char *path);
// The caller frees it.
char *series_path(const char *pattern, uint64_t number);
// Whether the file of that number can be written. It makes a pattern's folders. A name that is no
// pattern is checked as it is.
bool series_check_writable(const char *pattern, uint64_t number, Error *error);

typedef struct {
    uint64_t number;
    double time;
} SeriesEntry;

// Writes the .pvd index beside the files: out/run_%05d.vtp gets out/run.pvd.
bool series_save_index(const char *pattern, const SeriesEntry *entries, size_t count, Error *error);
