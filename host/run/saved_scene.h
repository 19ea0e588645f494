// Writes a run as a scene: what was chosen, and the files that it starts from. Defaults are left
// out, so that they go on following the behaviour's code and its hooks.
#pragma once

#include "run/layer.h"

bool saved_scene_write(const Layer *layer, const char *path, Error *error);
