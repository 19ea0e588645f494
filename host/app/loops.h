// The two ways to run: with a window, and without. Each opens what the options ask for, and returns
// when the run is over, before the final saves.
#pragma once

#include "app/options.h"
#include "app/remote.h"

bool window_run(Session *session, Remote *remote, const Options *options, Error *error);
bool headless_run(Session *session, Remote *remote, const Options *options, Error *error);

static inline Request request_of(const Options *options) {
    return (Request){.target = options->target, .load = options->load, .flags = &options->flags};
}

// Turns wall-clock time into a whole number of steps. Zeroed, it starts now.
typedef struct {
    double last;    // When it was last asked.
    double owed;    // Steps, less than one.
    double most;    // In one frame. It falls when frames are slow, so the run falls behind instead.
    double drawing; // Seconds of each frame that taking fewer steps would not save.
} Pacer;

uint64_t pacer_steps(Pacer *pacer, const Session *session);
