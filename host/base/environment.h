// Variables of the environment that hold a number. Their names start with MOTES_, and end with
// _SECONDS, _BYTES or _MEMORY.
#pragma once

#include "lib/error.h"

// Fails if any of them is set to something else.
bool environment_check(Error *error);
// `usual` if the variable is unset or empty.
double environment_number(const char *name, double usual);
