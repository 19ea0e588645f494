// Reads a preprocessed shader into an outline: its declarations, the features that it asks for, its
// pragmas, what each function uses, and its entry points, in that order.
#pragma once

#include "glsl/outline.h"

// Pairs the source's brackets, and then borrows it. Free the outline even if this fails.
bool outline_scan(Outline *outline, Source *source, Error *error);
