// What commands act on: a run, and the helpers that follow its files, draw it and write it down.
// Only commands and the two loops are given all of these together.
#pragma once

#include "control/progress.h"
#include "control/throttle.h"
#include "parts/autosave/autosave.h"
#include "parts/score/controllers.h"
#include "parts/sound/listener.h"
#include "run/outputs.h"
#include "run/reload.h"

typedef struct Session {
    Run *run; // Borrowed.
    Reloader reloader;
    Pictures pictures;
    Outputs outputs;
    Journal journal;
    Listener listener;
    Controllers controllers;
    Progress progress;
    Throttle throttle;
    Autosave autosave; // Only a window uses it.
    bool quit;
} Session;

// Whether steps are being drawn into a video.
bool session_makes_video(const Session *session);

// They must then stay where they are.
void controls_init(Controls *controls, Run *run);
void controls_free(Controls *controls);

// Opens the outputs and the journal. `steps` is the length of the run, or 0 if that is not known.
// `start` is as for journal_open.
bool controls_open_files(Controls *controls, const OutputOptions *options, const Request *start,
                         uint64_t steps, Error *error);
// Fails too if any of them has failed since the start.
bool controls_close_files(Controls *controls, Error *error);

// Takes steps and writes what is due after each, stopping early at Ctrl-C. A failure becomes the
// run's fault, and the steps before it stand. The steps go on past a file that cannot be written,
// as outputs.h says. `wait` is as for run_check.
bool controls_advance(Controls *controls, uint64_t steps, bool wait, Error *error);
// Waits for the steps under way, and reports a fault in them. Every command comes after this, so
// what becomes of a run does not depend on how late the GPU tells of a fault.
void controls_check(Controls *controls);
// Reloads files that have been saved. `wait` is as for reloader_poll.
void controls_poll(Controls *controls, bool wait);
bool controls_reload(Controls *controls, Error *error);
// Fails, with the step that was reached.
bool controls_fail_interrupted(const Controls *controls, Error *error);
