// Commands from outside the program: lines from a file or standard input, OSC and MIDI.
#pragma once

#include "control/controls.h"
#include "parts/osc/osc.h"

typedef struct {
    int input; // A descriptor, or -1.
    const char *name;
    FILE *replies;
    Text unread;
    size_t taken;          // Of `unread`.
    bool overlong;         // The rest of this line is being thrown away.
    bool ended;            // The input has, and every line of it has run.
    bool at_end;           // The input has, but lines may be left.
    int reply_errno;       // Why replies could not be written, which ends the input too.
    int line, lines_ended; // The number of the latest line, and of line breaks so far.
    bool is_script;        // The input is a file, rather than a program that reads each reply.
    bool is_replay;        // The input is a journal.
    const char *start;     // For its owner to set: what replay_find_start gave, if that was opened.
    int failed_step_line;  // That of the latest `step`, if it failed. Otherwise 0.
    bool is_cut_short;     // A replay has stopped before its end.
    Error failure; // Why, or the files that a script could not write. The run must end in failure.
    Osc *osc;
    Midi *midi;
} Remote;

// Either may be null. `commands` is a file, or "-" for standard input. With commands, replies go to
// standard output, and whatever else is printed there goes to standard error instead, so that a
// plugin's printf cannot spoil them.
bool remote_open(Remote *remote, const char *commands, const char *osc, Messages *messages,
                 Error *error);
// Listens to the MIDI ports that `wanted` names, if it is not null. A failure is only reported.
void remote_open_midi(Remote *remote, const char *wanted, Messages *messages);
void remote_close(Remote *remote);
// Runs what has arrived, waiting up to `seconds` for a line. With `wait`, each line first waits
// for files that have been saved to be reloaded. True if anything ran.
bool remote_serve(Remote *remote, Controls *controls, double seconds, bool wait);
