// Which fields a shader reads of the particles that motes_load gives it. The copy that those come
// from need hold no others.
#pragma once

#include "glsl/outline.h"

// Fills the outline's `is_copied`. In doubt, a field is.
void loads_find_fields(Outline *outline);
