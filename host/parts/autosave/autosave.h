// A window's own snapshot, for `motes --resume`. It is taken from a copy on the GPU, which is read
// back a batch in each frame and written by a thread, so that the run does not stall. A failure is
// only a notice: the user did not ask for this file.
#pragma once

#include "run/run.h"

typedef struct AutosaveJob AutosaveJob;

// Everything that a snapshot depends on.
typedef struct {
    uint64_t changes, params, settings;
} RunVersion;

// Zeroed, it is ready.
typedef struct {
    char *path;            // Null until it is first needed.
    const char *last_path; // The same, once a snapshot is there.
    int lock;              // On that snapshot, from autosave_folder_lock.
    AutosaveJob *job;      // The save that is under way, or null.
    RunVersion saved;
    double next; // When to save again, on the wall clock.
    bool told_of_failure;
} Autosave;

// Call it once in each frame.
void autosave_tick(Autosave *autosave, Run *run);
// Saves the run as it is now, waits for that, and frees everything.
void autosave_finish(Autosave *autosave, Run *run);
