// Writes a run as a scene: what was chosen, and the files that it starts from. Defaults are left
// out, so that they go on following the behaviour's code and its hooks.
#pragma once

#include "run/plan.h"

bool saved_scene_write(const World *world, const Setup *setup, const char *path, Error *error);
