// `motes check` for the plugins that are no behaviours. Each prints what it has tried, and returns
// whether all was well.
#pragma once

#include "lib/error.h"

// `samples` are files of the format, which are read whole and then damaged.
bool check_format(const char *plugin, int sample_count, char **samples, Error *error);
// `text` is NAME or NAME:ARGUMENT.
bool check_input(const char *plugin, const char *text, Error *error);
