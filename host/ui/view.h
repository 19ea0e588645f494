// What passes between the window's loop and the user interface: a read-only view of the run goes
// in, and command lines come out.
#pragma once

#include "behaviour/params.h"
#include "render/camera.h"

// A copy of the state that can be rewound to.
typedef struct {
    uint64_t step;
    bool before_reload;
} Milestone;

enum { VIEW_MAX_MILESTONES = 128, VIEW_MAX_PROBLEMS = 8 };

// Borrows from the session, so it is valid until the next command.
typedef struct {
    // These are null while nothing is running.
    const char *name, *path, *shader;
    const char *description, *help; // May be null in any case.
    const Params *params;
    const Layout *layout;

    const Params *settings;
    const char *scene; // May be null.
    Strings (*list_presets)(const char *behaviour);
    Camera camera;
    int width, height; // In pixels.
    float density;     // Pixels for each unit of the mouse's position.

    uint32_t count, non_finite;
    uint64_t step;
    double time;
    bool paused, recording, takes_pointer;

    Milestone milestones[VIEW_MAX_MILESTONES]; // Oldest first.
    size_t milestone_count;
    const Problem *problems[VIEW_MAX_PROBLEMS]; // Faults, and then errors in files.
    size_t problem_count, fault_count;
} View;

double view_setting(const View *view, const char *name);
bool view_is_flying(const View *view);

// What the user asks for. Zeroed, it is nothing.
typedef struct {
    Strings commands; // They run in order, until one fails.
    char *notice;     // To show if none does.
    char *undo;       // A command to run if one does.
    Error error;      // What went wrong before it came to a command.
} Asks;

// Does nothing if that very line has been asked for already.
void ask(Asks *asks, const char *format, ...) PRINTF_LIKE(2);
// `before`, then `word` as one argument whatever it holds, then `after`.
void ask_quoted(Asks *asks, const char *before, const char *word, const char *after);
void ask_notice(Asks *asks, const char *format, ...) PRINTF_LIKE(2);
void asks_free(Asks *asks);
