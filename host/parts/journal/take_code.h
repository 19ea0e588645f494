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
    // The names that two running files have had at once. Those files are in `latest` by their
    // paths.
    Strings ambiguous;
} TakeCode;

// Appends the lines that bring a replay to the code that a layer is running, if it needs any. False
// if no line could say which file is meant.
bool take_code_follow(TakeCode *take, const Layer *layer, Text *lines);
void take_code_free(TakeCode *take);
// Has the session use the code in what follows NOTE_BEGAN or NOTE_EDIT.
bool take_code_replay(Shared *shared, const char *json, Error *error);
