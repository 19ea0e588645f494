// Gives new particles their first values.
#pragma once

#include "step/build.h"

// The values come from `spawn`, then from the `fill` hook, and then from what `from` has of each
// field and id, if it is not null.
bool spawn_particles(World *world, const WorldPlan *plan, Resource *particles, const Resource *from,
                     Error *error);
