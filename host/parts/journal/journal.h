// A performance, written down as a command file that plays it again step for step.
//
// What is no command goes in comments that start with JOURNAL_NOTE, which replay.h acts on:
//
//   #take start FILE            the snapshot that the take began from, beside the journal
//   #take flags NAME VALUE...   the command line's values that can reach the particles
//   #take config NAME VALUE...  the same for the config files
//   #take plain                 the take had --no-fast-paths
//   #take aspect RATIO          the shape of the projection that passes saw at the start
//   #take reshape RATIO         the shape that they see from here on
//   #take read FILE HASH        the line before, or the start, read this file
//   #take code NAME HASH        the behaviour that runs from here on
//   #take began JSON            the code that a behaviour had before its first edit
//   #take edit JSON             its code from here on
//   #take has NAME VALUE        the step or a setting, at the start or after going back
//   #take fault                 a step failed here, and was taken back
//   #take lost REASON           a replay cannot make the same particles from here on
#pragma once

#include "control/service.h"
#include "parts/journal/take_code.h"
#include "parts/journal/take_files.h"

// The first line, by which a journal is known from any other script.
#define JOURNAL_HEADING                                                                            \
    "# To play this again, start motes as before, with --commands and this file."
#define JOURNAL_NOTE "#take"

// Zeroed and given a `run`, which it borrows, a journal writes nothing until it is opened.
typedef struct {
    const Layer *layer;
    FILE *stream;
    const char *path;
    uint64_t steps_before;         // The run's count of steps, as of the last command.
    uint64_t steps_written;        // How many more the file's last line says.
    size_t steps_length;           // Of that line, in bytes.
    uint32_t failed_steps, losses; // The run's counts of those, as far as the file has them.
    float aspect;                  // As the file last gave it.
    double next_flush;
    TakeFiles files; // Kept even with no file open, for a replay to check.
    TakeCode code;
    Pairs listed;  // The hash that the file last gave for each path.
    Error failure; // Why it ended early. The run goes on without it.
} Journal;

// Whether the session is being written down.
bool journal_is_open(const Session *session);

// Begins the file that --journal names, if it names one. If the same command line would not open
// the same run again, the run is saved beside the journal.
bool journal_open(Journal *journal, const Session *session, Error *error);
// Notes a change in the shape of the projection that passes see. The steps so far must have been
// checked, as by layer_check.
void journal_follow_aspect(Journal *journal);
// Brings the file up to date with the run's steps and faults.
void journal_flush(Journal *journal);
// The same, but for steps alone only a few times in a second. Call it before each step, and often
// besides, so that a killed run loses little.
void journal_tick(Journal *journal);
// Adds a command that has worked, after the steps that came before it. Those must have been
// checked, as by layer_check.
void journal_add(Journal *journal, const char *command, const Strings *arguments);
// The same for a layer that has new code.
void journal_add_reload(Journal *journal, const Layer *layer);
// For after a reload: adds the files in use that have changed.
void journal_list_files(Journal *journal);
// Whether a parameter or a setting can have any effect on the particles.
bool journal_keeps(const char *name);
// The values that `has` notes give. The caller frees the list.
Pairs journal_facts(const Layer *layer);
// Fails too if it ended early.
bool journal_close(Journal *journal, Error *error);
