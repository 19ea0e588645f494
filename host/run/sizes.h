// Parameters that shape a world: a table's size, box and unit, and the count of a repeat.
//
// Resampling a table loses detail, so a value that is driven resizes a table only at the
// start of a step. Saving, resuming, undoing and rewinding then leave the cells as they are.
#pragma once

#include "step/world.h"

// Drives each driven size and box to what the tables in `state` have, until the next layer_drive.
void sizes_hold(Behaviour *behaviour, const State *state);
// The same for each that is not driven, until sizes_release. A hook may be about to set it back.
void sizes_hold_all(Behaviour *behaviour, const State *state);
// Stops driving every parameter. Call layer_drive next.
void sizes_release(Behaviour *behaviour);
// Whether the table's shape follows a value that is driven, or that a hook has suggested meanwhile.
// A new start may then give it another shape than it has now.
bool sizes_move(const Behaviour *behaviour, const TableSpec *spec);
// Fails if the world could not step with that value for a parameter, once nothing drives it. A null
// value is the default.
bool sizes_check(const World *world, const char *name, const char *value, Error *error);
