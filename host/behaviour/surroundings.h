// What a shader's preprocessing depends on besides its own files: the search path for includes,
// and the driver's macros.
#pragma once

#include "lib/text.h"

// The host's `library`, each folder of MOTES_INCLUDE_PATH, and `include` beside the user's config.
Strings include_folders(const char *library);
// For SourceOptions. It needs a current GL context, and has the driver compile a few lines, unless
// `answers`, which is a Pairs, has the answer already.
bool driver_defines(void *answers, const char *version, const char *name);
