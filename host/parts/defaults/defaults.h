// The settings that a shader suggests with `#pragma motes default`.
#pragma once

#include "glsl/outline.h"

// Null if it has no such pragma.
const Pairs *defaults_of(const Outline *outline);
