// The state of a behaviour with births: which ids are alive, and how many children were dropped.
// These are the functions of its row in resources.c.
#pragma once

#include "step/build.h"

#define RESOURCE_BIRTHS "births"
// A word for each id: twice the number of times that it has been given out, plus 1 if it is alive.
#define RESOURCE_LIVES RESOURCE_BIRTHS ".lives"
// One row, with the two halves of the number of children dropped.
#define RESOURCE_TALLY RESOURCE_BIRTHS ".tally"

bool lives_declare(World *world, const WorldPlan *plan, Resource blank, Error *error);
bool lives_migrate(World *world, const WorldPlan *plan, Resource *resource, const Resource *from,
                   Error *error);

// Whether the plan's particles may include dead ones, which the world's behaviour cannot have.
bool lives_are_ending(const World *world, const WorldPlan *plan);
// As spawn_particles, but if lives are ending, the dead spawn afresh.
bool lives_spawn_particles(World *world, const WorldPlan *plan, Resource *particles,
                           const Resource *from, Error *error);
