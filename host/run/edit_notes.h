// Says why a save that compiled may seem to have done nothing.
#pragma once

#include "run/layer.h"

// `edited` has taken the place of `old`, and has the values that are now in force.
void edit_notes_tell(const Behaviour *old, const Layer *layer);
