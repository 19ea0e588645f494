// The table that --log writes: step, time, and the statistics of every field.
#pragma once

#include "sim/sim.h"

#include <stdio.h>

// Zeroed, it is closed.
typedef struct {
    FILE *stream;
    const char *path;
    Layout columns; // They stay as they began if the fields change.
} Log;

// Replaces any old file with the header and the first row, or fails and leaves it. Borrows `path`.
bool log_open(Log *log, const char *path, const World *world, Error *error);
bool log_add_row(Log *log, const World *world, Error *error);
void log_close(Log *log);
