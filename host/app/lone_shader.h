// A behaviour as one .comp file that needs no other.
#pragma once

#include "base/error.h"

// `path` is a .so or .comp file. Its own includes are written out in place, and the values that a
// plugin gives become the uniforms' initialisers, which takes a GPU. `notes` gains a line for each
// thing that a shader cannot keep.
bool lone_shader_make(const char *path, Text *out, Strings *notes, Error *error);
