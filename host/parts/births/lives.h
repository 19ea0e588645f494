// The state of a behaviour with births: which ids are alive, and how many children were dropped.
// These are the functions of its ResourceKind.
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

// For a behaviour with no births that follows one with them: the dead spawn afresh.
bool lives_end(World *world, const WorldPlan *plan, Resource *particles, const Resource *from,
               Error *error);
