// The command line.
#pragma once

#include "control/service.h"
#include "run/open.h"

// A `const char *` here is one of argv's, or outlives the session.
struct Options {
    Pairs given; // Each option by its long name, with its last value.
    GpuOptions gpu;
    const char *target, *load, *columns, *commands;
    const char *output; // The display for a second window, or "" for any place. Null for none.
    Pairs flags;        // Parameters and settings.
    Strings saves;      // Those that are not numbered are written at the end.
    uint64_t steps;
    bool has_steps, paused, help, version;
    bool is_batch; // The run exists only to write files, so it ends if all have been given up.

    // Services add to these.
    Pairs loaded_tables; // A table, and the file to load into it.
    Pairs saved_tables;  // One of the saves, and the table that goes in it.
    Strings read;        // Other files that the run reads.
    Pairs written;       // An option, and the file that it writes from the start.
    size_t ongoing;      // How many results are written as the run goes.
    bool is_live;        // Input will arrive in real time.
};

// A failure is bad usage. Free the options either way.
bool options_parse(Options *options, int count, char **arguments, Error *error);
void options_free(Options *options);
// The value that an option was given, which is "true" if it takes none. Null if it was not given.
const char *options_get(const Options *options, const char *name);
// What the options ask to run. The request borrows from them.
Request options_request(const Options *options);
// Notes that the file of an option, if it was given, is a result that is written as the run goes.
void options_add_result(Options *options, const char *name);
// How many files or sets of files the run is for.
size_t options_count_results(const Options *options);
// A line of help for each option.
void options_describe(Text *out);

// The rest is for an option's `take`.

bool option_read_whole(const Option *option, const char *text, double least, double most,
                       uint64_t *out, Error *error);
// Splits NAME=VALUE. The caller frees the name that it returns, which is null on failure.
char *option_read_pair(const Option *option, const char *text, const char **value, Error *error);
