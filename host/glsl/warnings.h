// Finds valid code that is surely a mistake: a write to a neighbour that nothing reads afterwards,
// or a literal that no float can hold.
#pragma once

#include "glsl/outline.h"

void outline_warn(const Outline *outline, Error *warnings);
