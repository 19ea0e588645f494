// The files that are written as a run goes: numbered saves, a log and a film. One that fails is
// given up, with a notice, and the others go on. The run then ends in failure.
#pragma once

#include "parts/log/log.h"
#include "parts/recording/recording.h"
#include "parts/series/series.h"

typedef struct {
    Strings saves; // Numbered ones are written every so many steps, and the others at the end.
    Pairs grids;   // For those of the saves that are of a grid: the file, and the grid's name.
    const char *log, *journal, *record;
    uint64_t every;
    double fps;
    bool is_batch; // The run exists only to write these, so it ends if all have been given up.
} OutputOptions;

// Set `run` and `pictures`, which it borrows, and zero the rest. It writes nothing until it is
// opened.
typedef struct {
    Run *run;
    Pictures *pictures;
    const OutputOptions *options;
    ARRAY(SeriesEntry) series;
    Strings given_up; // Numbered names.
    Log log;
    Recording recording;
    uint32_t restarts; // The run's count of those, as of the last state that was written.
    uint32_t losses;   // How many files have been given up.
    Error failure;     // Why.
} Outputs;

bool outputs_have_series(const OutputOptions *options);

// Checks that the files can be written, and writes the starting state. It borrows the options.
bool outputs_open(Outputs *outputs, const OutputOptions *options, Error *error);
// Whether the step just taken is one that goes in a file.
bool outputs_are_due(const Outputs *outputs);
// These fail only if the run cannot go on.
bool outputs_before_step(Outputs *outputs, Error *error);
bool outputs_after_step(Outputs *outputs, Error *error);
// As save_file, but it refuses a file that is being written as the run goes. Unless `grid` is null,
// it saves that grid.
bool outputs_save(Outputs *outputs, const char *name, const char *grid, Error *error);
bool outputs_stop_recording(Outputs *outputs, Error *error);
// The saves that are not numbered.
bool outputs_save_final(Outputs *outputs, Error *error);
// Instead of those, for a run that was cut short: a snapshot under a new name beside them.
bool outputs_save_cut_short(Outputs *outputs, Error *error);
// Fails too if anything has failed to be written since the start.
bool outputs_close(Outputs *outputs, Error *error);
