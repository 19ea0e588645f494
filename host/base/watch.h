// Notices when files come to hold other bytes than those that were read. It looks at paths, not
// at inodes, so it makes no difference how an editor saves.
#pragma once

#include "base/block.h"
#include "lib/error.h"

#include <stdint.h>

typedef struct {
    char *path;
    Block *bytes;     // What was read, or null if nothing could be.
    uint64_t content; // A hash of what was read, or 0 if nothing could be.
    uint64_t stamp;   // A hash of the file's status when it last held `content`, or 0.
    uint64_t seen;    // A hash of what it held at the last look.
    double seen_since;
    bool was_open; // For writing, when it was read. On some network mounts every file seems to be.
    bool goes_by_status; // While it is large, its status stands for its contents.
    bool is_held;        // `bytes` did not come from the disk, which `content` is still about.
} WatchedFile;

// Zeroed, it watches nothing.
typedef ARRAY(WatchedFile) Watch;

// A file that has changed is unfinished while it is empty, missing, or open for writing.
typedef enum { WATCH_SAME, WATCH_NEW, WATCH_UNFINISHED } WatchState;

// Reads a file into `out` and watches it, even if it cannot be read. A file that this watch has
// read before gives the same bytes again, whatever is on the disk by now.
bool watch_read(Watch *watch, const char *path, size_t limit, Text *out, Error *error);
// Has watch_read give this text for the file, whatever is on the disk. It counts as changed only
// when the disk does.
void watch_hold(Watch *watch, const char *path, const char *text);
bool watch_is_held(const Watch *watch, const char *path);
// Goes on holding the texts that `earlier` holds, except for files that have been saved since.
void watch_keep_held(Watch *watch, const Watch *earlier);
// Watches a file that is read some other way. It need not exist, and may be of any size.
void watch_add(Watch *watch, const char *path);
// Adds the files of `other` that are not watched yet.
void watch_include(Watch *watch, const Watch *other);
// By any of its names.
bool watch_has(const Watch *watch, const char *path);
// The highest state that any of the files is in just now. It neither waits nor uses up a change.
WatchState watch_state(Watch *watch);
// Waits as long as a file takes to settle, and says whether all are still as they were read.
bool watch_holds(Watch *watch);
// True once for each save, when all of the files have settled. An unfinished one is given a moment
// more; with `wait`, that moment is spent here.
bool watch_changed(Watch *watch, bool wait);
void watch_free(Watch *watch);
