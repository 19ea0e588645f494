// The edits of a take. A journal gives a behaviour's code only once that has changed: first as it
// began, and then after each edit. Each is one line, in which the code is a JSON object.
#pragma once

#include "run/layer.h"

#define NOTE_BEGAN "#take began "
#define NOTE_EDIT "#take edit "

// Zeroed, nothing has run.
typedef struct {
    Pairs latest;   // By the name of each behaviour's file: its code as JSON.
    Strings edited; // The names whose first code has been given.
} TakeCode;

// Appends the lines that bring a replay to the code that is running, if it needs any.
void take_code_follow(TakeCode *take, const Behaviour *behaviour, Text *lines);
void take_code_free(TakeCode *take);
// Has the session use the code in what follows NOTE_BEGAN or NOTE_EDIT.
bool take_code_replay(Shared *shared, const char *json, Error *error);
