// Moves a file's values into particles or cells that exist, and a table's cells out to a file.
#pragma once

#include "run/layer.h"

// Replaces what the file has of the cells of `table`, or of the particles if that is null. All else
// stays, the clock too. `columns` is as for --columns, or null. `reset` returns to the fields
// that a table is given, unless the file has only some cells and the run is under way.
bool layer_update(Layer *layer, const char *path, const char *table, const char *columns,
                  Error *error);
// Saves the cells of the table of that name.
bool layer_save_grid(Layer *layer, const char *path, const char *name, Error *error);

// Loads the plan's `files_to_load` into a world that has been built from the plan and is not yet
// running. Takes over that world, and returns the one that replaces it, or null.
World *updates_load_files(World *world, Plan *plan, Error *error);
