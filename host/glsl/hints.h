// Adds to the driver's errors what would mend them.
#pragma once

#include "glsl/outline.h"

// For each problem that is in the outline's source. `library` is the folder that holds motes/.
void hints_add(const Outline *outline, const char *library, Error *error);
