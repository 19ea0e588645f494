// A point file brought onto the GPU, as the starting particles of a behaviour.
#pragma once

#include "formats/rows.h"
#include "run/plan.h"

// Reads the setup's `points_file`. The store has those of the behaviour's fields that the file
// supplies. Says what it left out or assumed, and why the points may not look as expected.
Store *loaded_points_read(const Setup *setup, const Behaviour *behaviour, Device *device,
                          Messages *messages, Error *error);
// Passes on a file's notes, and the columns for which `owner` has no field.
void loaded_points_tell(const char *path, const PointFile *file, const char *owner,
                        Messages *messages);
// For a world that has started from the setup's points: says if they are hard to see.
void loaded_points_advise(const Setup *setup, const World *world, Messages *messages);
