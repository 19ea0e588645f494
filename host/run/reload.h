// Follows a run's files as they are saved: the behaviour's, the scene, and the host's own shaders.
#pragma once

#include "run/layer.h"

// Zeroed, it is idle.
typedef struct {
    Behaviour *compiling; // A new version that the driver is working on, or null.
    uint32_t switches;    // The run's count of those when it began. A switch makes it pointless.
    double notice_time;   // When to say that it is still compiling.
    uint32_t count;       // Of the saves that have been reloaded.
    uint32_t behaviour_count; // Of the times that the behaviour has been.
    bool tried;               // Some reload has worked or failed. The caller may clear this.
} Reloader;

// Reloads what has changed. Only with `wait` does it wait for a save to finish, and for the
// compiler, up to compiler_patience(). Failures are reported, and kept in the run's
// `sources.errors`.
void reloader_poll(Reloader *reloader, Layer *layer, bool wait);
// Reloads the behaviour even if no file has changed, unless `tried` says that this has just been
// done. Fails if any file is not the one running.
bool reloader_force(Reloader *reloader, Layer *layer, Error *error);
// Goes on in another copy of the behaviour, as after an edit.
bool reloader_move(Reloader *reloader, Layer *layer, const char *path, Error *error);
void reloader_free(Reloader *reloader);
