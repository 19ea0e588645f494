// All that the keys, the mouse and an overlay know of the run. They change it only by commands.
#pragma once

#include "run/settings.h"
#include "ui/queue.h"

// A copy of the state that can be rewound to.
typedef struct {
    uint64_t step;
    bool before_edit;
} RewindPoint;

typedef struct {
    const char *name, *behaviour;
    const Settings *settings;
    bool has_stopped;
} LayerRow;

enum { VIEW_MAX_REWIND_POINTS = 128, VIEW_MAX_PROBLEMS = 8, VIEW_MAX_LAYERS = 9 };

// Describes the layer that the user has chosen, for which their commands are run. It borrows from
// that, so it is valid until the next command.
typedef struct {
    // These are null while nothing is running.
    const char *name, *path, *shader;
    const char *description, *help; // May be null in any case.
    const Behaviour *behaviour;
    const Params *params;
    const Layout *layout;
    const Tables *tables; // Besides the particles.

    const Settings *settings;
    const Camera *camera;
    const WindowSettings *window;
    const float *feed; // The values of the session's Feed, or null.
    const char *scene; // May be null.
    Strings opened;    // The file of each behaviour that has run, oldest first.
    int width, height; // In pixels.
    int picture_width; // More than the window's, where that keeps its middle clear of an overlay.
    float density;     // Pixels for each unit of the mouse's position.

    uint32_t count, non_finite;
    uint64_t step;
    double time;
    bool paused, makes_video, takes_pointer, can_undo, can_redo;

    RewindPoint rewind_points[VIEW_MAX_REWIND_POINTS]; // Oldest first.
    size_t rewind_point_count;
    const Problem *problems[VIEW_MAX_PROBLEMS]; // Faults, and then errors in files.
    size_t problem_count, fault_count;

    LayerRow layers[VIEW_MAX_LAYERS]; // The main one first.
    size_t layer_count, chosen;
    uint32_t restarts; // Goes up when a layer starts again, or switches.
} View;

static inline bool view_is_flying(const View *view) {
    return view->name && view->camera->mode == CAMERA_FLY;
}
