// How a part takes part in a session: with options, commands and subcommands, and with calls
// between steps and between frames. A part's service.c defines `const Service NAME_service`.
#pragma once

#include "base/parts.h"
#include "run/pictures.h"

typedef struct Session Session;
typedef struct Options Options;
typedef struct Call Call;

typedef enum { EXIT_FINE, EXIT_FAILED, EXIT_BAD_USAGE } ExitStatus;

// What motes does besides running a simulation, such as `motes list`.
typedef struct {
    const char *name, *arguments, *help;
    // Gets the arguments after its own name.
    ExitStatus (*execute)(int count, char **arguments, Error *error);
} Subcommand;

// A flag of the command line. options_get gives its value later.
typedef struct Option {
    const char *name;
    const char *value; // For --help, such as FILE. Null if it takes none.
    const char *help;
    // Checks the value, and may store it. Null if any value will do.
    bool (*take)(Options *options, const struct Option *option, const char *value, Error *error);
    const char *setting; // The setting that the option is short for, or null.
    const char *letter;  // Its short form, such as -n, or null.
    const char *after;   // For a part's option: the core's that it follows in --help, or null.
} Option;

enum {
    COMMAND_ANY_TIME = 1, // Works before anything is running.
    COMMAND_CHANGES = 2,  // Changes the simulation, so `after_command` is told of it.
    COMMAND_ASSIGNS = 4,  // Takes a name and a value, which may be several words.
    COMMAND_WRITES = 8,   // Writes a file, so a script in which it fails ends in failure.
    COMMAND_STEPS = 16,   // Takes steps, so a hook cannot give it.
    COMMAND_NAMES = 32,   // Its first argument is a name, which may start with a layer's.
};

typedef struct {
    const char *name, *usage;
    size_t least, most; // Arguments.
    bool (*execute)(const Call *call);
    const char *help;
    unsigned traits;
    const char *after; // For a part's command: the core's that it follows in --help, or null.
} Command;

// The step that is about to be taken.
typedef struct {
    uint64_t left;          // How many steps are asked for, counting this one.
    bool follows_at_once;   // The step before it was queued in the same instant.
    PicturesAhead pictures; // A service that will draw says so here.
} NextStep;

// Any member may be null. Services are called in the order of meson_options.txt, except that
// `close` and `destroy` go backwards.
typedef struct Service {
    // Each table ends with a row of zeros.
    const Option *options;
    const Command *commands;
    const Subcommand *subcommands;
    const struct Overlay *overlay; // What it shows over the window's picture.
    size_t size;                   // Of its state, which starts as zeros. session_state finds it.

    // For `motes list` and --help: a heading, and a function that appends the plugins under it,
    // each on an indented line.
    const char *list_heading;
    void (*list)(Text *out);

    // Starting, in this order. A failure refuses the run.

    // All options have been read. A failure is bad usage.
    bool (*check_options)(Options *options, Error *error);
    // Before the GPU is opened. It may change what the options ask to run.
    bool (*connect)(Session *session, Error *error);
    // The GPU is open and the config files are read, but nothing is running.
    void (*open)(Session *session);
    // The first behaviour is running. Does whatever can fail and replaces no file.
    bool (*prepare)(Session *session, Error *error);
    // Every service is prepared. Begins its files.
    bool (*start)(Session *session, Error *error);

    // Commands.

    // Takes in what has come from outside, without waiting. Returns whether anything had.
    bool (*receive)(Session *session);
    // Sees each line of the script, and may change or remove its words. A comment has none. A
    // failure is that of the line.
    bool (*before_line)(Session *session, const char *line, Strings *words, Error *error);
    // May refuse a command.
    bool (*before_command)(const Call *call);
    // A command with COMMAND_CHANGES has worked.
    void (*after_command)(Session *session, const char *name, const Strings *arguments);
    // Saved files have been reloaded. `has_new_code` if the behaviour's were among them.
    void (*after_reload)(Session *session, Layer *layer, bool has_new_code);
    // After any command, step, fault or reload: the time or the settings may have changed.
    void (*follow)(Session *session);

    // Steps and frames. A failure stops the steps, and becomes the fault.

    // Many times in a second, even while paused.
    void (*poll)(Session *session);
    bool (*before_step)(Session *session, NextStep *next, Error *error);
    // The step may still turn out to have failed, so call layer_check before writing it out.
    bool (*after_step)(Session *session, Error *error);
    // Only in a window: before a frame's steps, and after it is drawn. `is_moving` is whether
    // simulated time is passing.
    void (*before_frame)(Session *session);
    void (*after_frame)(Session *session, bool is_moving);

    // Ending. Once the GPU is open, all three are called however far the start got.

    // No more steps will come, and the final saves, which may take long, are next.
    void (*stop)(Session *session);
    // Finishes its files, and fails if any has failed since the start. With `has_lost_gpu` set in
    // the session, it must read nothing from there.
    bool (*close)(Session *session, Error *error);
    // Frees its state's members. Not called if the process has to end at once.
    void (*destroy)(Session *session);
} Service;

// Loops over the services that have a member.
#define services_with(service, member)                                                             \
    for (const Service *const *item_ = service_list, *service; (service = *item_); item_++)        \
        if (service->member)
