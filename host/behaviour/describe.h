// One line about a behaviour, without compiling it.
#pragma once

#include "lib/error.h"

// A plugin's description, or the first sentence of the comment that opens a shader or a scene. It
// may be empty.
bool describe_behaviour(const char *path, Text *out, Error *error);
