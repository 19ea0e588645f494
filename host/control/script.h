// The script: commands that come as lines from a file or standard input, and their replies.
#pragma once

#include "control/service.h"

typedef struct {
    int input; // A descriptor, or -1.
    const char *name;
    FILE *replies;
    Text unread;
    size_t taken;          // Of `unread`.
    bool overlong;         // The rest of this line is being thrown away.
    bool at_end;           // The input has ended, but lines may be left.
    bool ended;            // The input has ended, and every line of it has run.
    int reply_errno;       // Why replies could not be written, which ends the input too.
    int line, lines_ended; // The number of the latest line, and of line breaks so far.
    bool is_file;          // The input is a file, rather than a program that reads each reply.
    int failed_step_line;  // The line of the latest `step`, if that failed. Otherwise 0.
    // A service sets this for a script that must make the same particles as it once did. Only the
    // script takes steps then, and it is cut short by the first line that fails.
    bool is_replay;
    bool is_cut_short;
    Error failure; // Why, or the files that it could not write. The run must end in failure.
} Script;

// `path` is a file, "-" for standard input, or null for no script. With one, replies go to standard
// output, and whatever else is printed there goes to standard error instead, so that a plugin's
// printf cannot spoil them.
bool script_open(Script *script, const char *path, Error *error);
void script_close(Script *script);
// Carries out what has arrived, from the script and through services, waiting up to `seconds` for a
// line. With `wait`, each line first waits for files that have been saved to be reloaded. True if
// anything had arrived.
bool script_serve(Session *session, double seconds, bool wait);
