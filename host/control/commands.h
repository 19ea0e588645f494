// The one way in: keys, the panel, scripts and controllers all end in these commands.
#pragma once

#include "control/command_words.h"
#include "control/reply.h"
#include "control/session.h"

// One use of a command, as the function that carries it out sees it.
struct Call {
    Session *session;
    Layer *layer;
    bool is_for_one;  // It was given for that layer, and not for the session.
    const char *name; // The command's.
    char **words;     // Its arguments, which are as many as its row of the table allows.
    size_t count;
    cJSON *reply;
    bool is_awaited; // A script reads the reply, so the work must be done by then.
    Error *error;
};

// Null, with an error that says why, if there is no such command.
const Command *command_find(const char *name, Error *error);
// The first of the words, or the first after `in LAYER`.
const char *command_name(const Strings *words);
// Fails if there is no such command, or if the words are too few or too many for it.
bool command_check_usage(const Strings *words, Error *error);
// Carries out the command that the first word names. `reply` may be null, or is a JSON object that
// gains whatever the command has to say.
bool command_run(Session *session, const Strings *words, cJSON *reply, Error *error);
// The same for one layer, as if the words came after `in LAYER`.
bool command_run_in(Session *session, Layer *layer, const Strings *words, cJSON *reply,
                    Error *error);
// The same for words that end at the first null, with no reply.
bool command_give(Session *session, const char *const *words, Error *error);
// A line of help for each command.
void commands_describe(Text *out);

// For a command that has worked and lacks COMMAND_CHANGES: announces it, with these arguments.
void call_announce(const Call *call, const Strings *arguments);
// Reads an argument as a whole number from 0 to `most`.
bool call_number(const Call *call, size_t index, double most, double *value);
// Reads the first `count` arguments as finite numbers.
bool call_floats(const Call *call, size_t count, float *out);
