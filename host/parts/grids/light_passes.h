// A pass that does little for each cell spends most of its time in finding the cell and waiting for
// memory. So each invocation of such a pass takes several cells, and has all their reads under way
// at once.
#pragma once

#include "glsl/outline.h"

enum { LIGHT_PASS_CELLS = 4 };

// Whether the pass is short, and leaves nothing behind in one cell that the next would find.
bool pass_is_light(const Outline *outline, const Pass *pass);
