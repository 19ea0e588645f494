// The table that --log writes: step, time, and the statistics of every field. A sum, and each
// cell of a short 1D grid, have columns for their values too.
#pragma once

#include "step/world.h"

#include <stdio.h>

typedef struct {
    char *name;
    uint32_t width;
    uint32_t cells; // How many have columns of their own.
} LoggedField;

// Zeroed, it is closed.
typedef struct {
    FILE *stream;
    const char *path;
    ARRAY(LoggedField) fields; // The columns stay as they began if the run's fields change.
    bool has_population;       // The log has the columns `alive` and `dropped`.
} Log;

// Keeps any old file aside, and writes the header and the first row. Borrows `path`.
bool log_open(Log *log, const char *path, const World *world, Error *error);
bool log_add_row(Log *log, const World *world, Error *error);
void log_close(Log *log);
