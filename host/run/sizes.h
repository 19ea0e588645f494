// Parameters that shape a world: a grid's size, box and unit, and the count of a repeat.
//
// Resampling a grid loses detail, so a value that keys or sound drive resizes a grid only at the
// start of a step. Saving, resuming, undoing and rewinding then leave the cells as they are.
#pragma once

#include "step/world.h"

// Whether the behaviour has anything that a parameter could shape.
bool sizes_can_change(const Behaviour *behaviour);
// Drives each driven size and box to what the grids in `state` have, until the next run_drive.
void sizes_hold(Behaviour *behaviour, const State *state);
// Fails if the world could not step with that value for a parameter, once nothing drives it. A null
// value is the default.
bool sizes_check(const World *world, const char *name, const char *value, Error *error);
