// The one way in: keys, the panel, scripts and controllers all end in these commands.
#pragma once

#include "control/command_words.h"
#include "control/reply.h"
#include "control/session.h"

// One use of a command, as the function that carries it out sees it.
struct Call {
    Session *session;
    Layer *layer;
    const char *name; // The command's.
    char **words;     // Its arguments, which are as many as its row of the table allows.
    size_t count;
    cJSON *reply;
    Error *error;
};

// Null, with an error that says why, if there is no such command.
const Command *command_find(const char *name, Error *error);
// Fails if the words, of which the first is the command's name, are too few or too many.
bool command_check_usage(const Command *command, const Strings *words, Error *error);
// Carries out the command that the first word names. `reply` may be null, or is a JSON object that
// gains whatever the command has to say.
bool command_run(Session *session, const Strings *words, cJSON *reply, Error *error);
// The same for words that end at the first null, with no reply.
bool command_give(Session *session, const char *const *words, Error *error);
// A line of help for each command.
void commands_describe(Text *out);

// Reads an argument as a whole number from 0 to `most`.
bool call_number(const Call *call, size_t index, double most, double *value);
// Reads the first `count` arguments as finite numbers.
bool call_floats(const Call *call, size_t count, float *out);
