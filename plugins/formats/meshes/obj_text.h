// Rewrites an OBJ file in the one form that the mesh library reads rightly. It would drop a vertex
// that is indented or has a number such as .5, and round map coordinates to floats.
#pragma once

#include "lib/error.h"

// Vertices come out less `origin`, which is zero unless the mesh is far from there.
bool obj_text_read(const char *path, Text *text, double origin[3], Error *error);
