// The folder in which windows keep their runs: $XDG_STATE_HOME/motes. Each window has one snapshot
// there, named after its process, so that several can run at once.
#pragma once

#include "base/messages.h"

#include <stddef.h>

// The limits on one snapshot, and on those of windows that have closed.
#define AUTOSAVE_LARGEST ((size_t)2 << 30)
#define AUTOSAVE_TOTAL ((size_t)4 << 30)
enum { AUTOSAVE_MOST_FILES = 10 };

// A path for this process's snapshot, whose folders it makes. The caller frees it.
char *autosave_folder_new_path(Error *error);
// Marks a snapshot as that of an open window, until the descriptor is closed. -1 if it cannot.
int autosave_folder_lock(const char *path);
// The snapshot of the window that closed last, or else of an open one. The caller frees it.
char *autosave_folder_latest(Error *error);
// The same, but each that is damaged is passed over with a notice.
char *autosave_folder_resume(Messages *messages, Error *error);
// Removes the oldest snapshots beyond the limits, and what killed windows left half written. It
// leaves the files of windows that are still open.
void autosave_folder_prune(void);
