// The one way in: keys, the panel, scripts and OSC all end in these commands.
#pragma once

#include "app/session.h"

// Each runs one command. `members` gains `,"name":value` for each thing that it has to say.
// A line that is blank or a comment is no command, and succeeds.
bool commands_run_line(Session *session, const char *line, Text *members, Error *error);
bool commands_run(Session *session, const Strings *words, Text *members, Error *error);
// Double quotes group a word, and within them \" and \\ stand for themselves.
bool commands_split(const char *line, Strings *words, Error *error);
void commands_describe(Text *out);

// One use of a command, for those that queries.c implements.
typedef struct {
    Session *session;
    char **words; // After the command's own name.
    size_t count;
    Text *members;
    Error *error;
} Call;

// Reads a whole number from 0 to `most`.
bool call_number(const Call *call, size_t index, double most, double *value);
void call_add_prints(const Call *call, uint64_t since);
bool query_get(const Call *call);
bool query_status(const Call *call);
bool query_stats(const Call *call);
bool query_inspect(const Call *call);
bool query_time(const Call *call);
bool query_resources(const Call *call);
