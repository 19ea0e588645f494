// Follows a run's files as they are saved: the behaviour's, the scene, and the host's own shaders.
#pragma once

#include "run/layer.h"

// Reloads what has changed. Only with `wait` does it wait for a save to finish, and for the
// compiler, up to compiler_patience(). Failures are reported, and kept in the run's
// `sources.errors`.
void reloader_poll(Layer *layer, bool wait);
// Reloads the behaviour even if no file has changed, unless `tried` says that this has just been
// done. Fails if any file is not the one running.
bool reloader_force(Layer *layer, Error *error);
// Goes on in another copy of the behaviour, as after an edit.
bool reloader_move(Layer *layer, const char *path, Error *error);
