// What is written as a run goes: numbered files, a log, a journal and a recording.
#pragma once

#include "app/journal.h"
#include "app/log.h"
#include "app/progress.h"
#include "base/file.h"
#include "io/series.h"
#include "io/video.h"

typedef struct Session Session;

typedef struct {
    Strings saves; // Numbered ones are written every so many steps, and the others at the end.
    const char *log, *journal, *record;
    uint64_t every;
    uint64_t steps; // In the whole run, or 0 if its end is not known.
    double fps;
} OutputOptions;

// Zeroed, it writes nothing.
typedef struct {
    const OutputOptions *options;
    ARRAY(SeriesEntry) series;
    Log log;
    Journal journal;
    Progress progress;
    bool restarted; // The state is a new beginning, which is in no file yet.
    Error failure;  // Of a file that the run went on without.

    Video *video;
    uint32_t width, height;
    double fps, frames_owed;
    Readback frames[2]; // One is on its way while the other is written.
    uint64_t frame_count;
} Outputs;

bool outputs_have_series(const OutputOptions *options);

// Checks that the files can be written, and writes the starting state. It borrows the options.
bool outputs_open(Session *session, const OutputOptions *options, Error *error);
// Whether the step just taken is one that goes in a file.
bool outputs_are_due(const Session *session);
bool outputs_before_step(Session *session, Error *error);
bool outputs_after_step(Session *session, Error *error);
// For a command that has changed the run.
void outputs_after_command(Session *session, const Strings *words);
// The saves that are not numbered.
bool outputs_save_final(Session *session, Error *error);
// Fails too if anything has failed to be written since the start.
bool outputs_close(Session *session, Error *error);

bool outputs_start_recording(Session *session, const char *path, double fps, Error *error);
bool outputs_stop_recording(Session *session, Error *error);
