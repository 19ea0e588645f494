// Chooses the loops that are written out, round by round. An array whose index varies lives in slow
// memory and not in registers, and NVIDIA's compiler leaves a loop over one rolled unless its body
// is tiny. That makes a lattice Boltzmann step 12 times slower.
#pragma once

#include "glsl/listing.h"
#include "glsl/outline.h"

// Sets `unrolled` in the edit of each such loop's `for`.
void unroll_loops(const Outline *outline, Edit *edits);
