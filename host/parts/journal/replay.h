// What playing a journal needs beyond running its commands. journal.h lists the notes.
#pragma once

#include "control/controls.h"

// The snapshot that the journal at `path` began from, which the caller frees. Null if it has none,
// or if `path` is null or no journal.
char *replay_find_start(const char *path);
// For a journal's first line. Its live sound is in it, so no capture device is needed.
void replay_begin(Controls *controls);
// Acts on a comment, if it is one of a journal's notes. It fails if the replay has parted from the
// take. `start` is the result of replay_find_start that the run was opened from, or null.
bool replay_note(Controls *controls, const char *line, const char *start, Error *error);
// Whether the command would undo a size that the command line has asked for.
bool replay_skips(const Run *run, const Strings *words);
