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

// Hollow is empty or missing, as a file may be in the middle of a save.
typedef enum { WATCH_SAME, WATCH_NEW, WATCH_HOLLOW } WatchState;

// Reads a file into `out` and watches it, even if it cannot be read.
bool watch_read(Watch *watch, const char *path, size_t limit, Text *out, Error *error);
// Adds the files of `other` that are not watched yet.
void watch_include(Watch *watch, const Watch *other);
// By any of its names.
bool watch_has(const Watch *watch, const char *path);
// The highest state that any of the files is in just now. It neither waits nor uses up a change.
WatchState watch_state(Watch *watch);
// Waits as long as a file takes to settle, and says whether all are still as they were read.
bool watch_holds(Watch *watch);
// True once for each save, when it has settled. A hollow file is given a moment to come back; if
// `patient`, that moment is spent here.
bool watch_changed(Watch *watch, bool patient);
void watch_free(Watch *watch);
