// What playing a journal needs beyond carrying out its commands. journal.h lists the notes.
#pragma once

#include "control/service.h"
#include "parts/journal/take_files.h"

// Zeroed, no journal is being played.
typedef struct {
    Pairs own_flags; // The replay's own command line, which is meant to differ from the take.
    // From the notes at the head of the journal.
    char *start;    // The snapshot that the take began from, or null.
    char *columns;  // Or null.
    Strings config; // The words of the note, or none if there is no such note.
    float aspect;   // Or 0.
    Strings began;  // The code that each edited behaviour began from, as in its note.
} Replay;

// If the script is a journal in a file, has the options ask for the take's start and its flags.
void replay_read_head(Replay *replay, Session *session);
// Gives the session the take's config and aspect, before anything runs.
void replay_set_up(const Replay *replay, Session *session);
// Acts on a line of the script, as Service.before_line does. Fails if the replay has parted from
// the take. `files` are those that the replay has read.
bool replay_line(const Replay *replay, Session *session, TakeFiles *files, const char *line,
                 Strings *words, Error *error);
void replay_free(Replay *replay);
