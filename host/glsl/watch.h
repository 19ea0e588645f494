// Notices when files come to hold other bytes than those that were read. It looks at paths, not
// at inodes, so it makes no difference how an editor saves.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    char *path;
    uint64_t content;    // A hash of what was read, or 0 if nothing could be.
    uint64_t stamp;      // A hash of the file's status when it last held `content`, or 0.
    double hollow_since; // When it was first seen empty or missing, or 0.
} WatchedFile;

// Zeroed, it watches nothing.
typedef ARRAY(WatchedFile) Watch;

// Reads a file into `out` and watches it, even if it cannot be read.
bool watch_read(Watch *watch, const char *path, size_t limit, Text *out, Error *error);
// Adds the files of `other` that are not watched yet.
void watch_include(Watch *watch, const Watch *other);
// By any of its names.
bool watch_has(const Watch *watch, const char *path);
// True once for each save. A file that is empty or missing may be in the middle of one, and is
// given a moment; if `patient`, that moment is spent here.
bool watch_changed(Watch *watch, bool patient);
void watch_free(Watch *watch);
