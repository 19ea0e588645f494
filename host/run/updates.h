// Moves a file's values into particles or cells that exist, and a grid's cells out to a file.
#pragma once

#include "run/run.h"

// Replaces what the file has of the cells of `grid`, or of the particles if that is null. All else
// stays, the clock too. `columns` is as for --columns, or null. `reset` returns to the fields
// that a grid is given, unless the file has only some cells and the run is under way.
bool run_update(Run *run, const char *path, const char *grid, const char *columns, Error *error);
// For a run that has just started. Each pair is a grid and its file. With `respawn`, particles
// whose `spawn` reads a grid are made again, so that they see what was loaded.
bool run_load_grids(Run *run, const Pairs *files, bool respawn, Error *error);
// A numbered name takes the step, and its folders are made.
bool run_save_grid(Run *run, const char *name, const char *grid, Error *error);
