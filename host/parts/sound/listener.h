// Keeps a run hearing the source that its score names, and its values in step with its time.
#pragma once

#include "parts/journal/journal.h"
#include "parts/recording/recording.h"
#include "parts/sound/sound.h"

// Set `run` and `journal`, which it borrows, and zero the rest.
typedef struct {
    Run *run;
    Journal *journal;
    Sound *sound;      // Null with no source, or if it would not open.
    char *source;      // The one that was last opened, or tried.
    bool is_journaled; // The journal has some of this source's samples.
    bool is_replaying; // Live sound comes from commands, so no device is opened.
    double time;       // Of the run, when its values were last worked out, or NaN.
    Error failure;     // Why the sound was lost, or would not open.
} Listener;

void listener_free(Listener *listener);

// Call it after anything that may have changed the run's time or score. A source that will not open
// is reported once, and is silent.
void listener_follow(Listener *listener);
// Opens a source and puts it in the score, or fails and changes nothing. Null is none.
bool listener_choose(Listener *listener, const char *source, Error *error);

// Before a step: takes in live sound, and writes it in the journal as a `hear` command.
void listener_capture(Listener *listener);
// Carries out such a command.
bool listener_replay(Listener *listener, const char *samples, Error *error);
// After a step, and before its frames are recorded: gives the film the sound of that step.
void listener_record_step(Listener *listener, Recording *recording);
// For each frame of the window: plays a file, or with `is_moving` false falls silent.
void listener_play(Listener *listener, bool is_moving);
