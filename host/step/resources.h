// The kinds of resource that make up a world's state, as one table. To add a kind of state, add a
// row in resources.c.
#pragma once

#include "step/build.h"

#define RESOURCE_CLOCK "clock"
#define RESOURCE_DATA "data"
#define RESOURCE_PARTICLES "particles"
#define RESOURCE_POINTS "points"
// "loaded.NAME" has the fields of the grid NAME that files have given, and the facts of a grid.
#define RESOURCE_LOADED "loaded"
// Only in a state that a failure has left half done. Its block is text that says how.
#define RESOURCE_DAMAGE "damage"

typedef struct {
    const char *name; // A kind with several resources calls each KIND.NAME.
    unsigned traits;
    // Its size depends on parameters, so it is declared only after the hooks that may set those.
    bool after_hooks;
    // Adds to the world's state what the behaviour needs of this kind: a zeroed block, or a store
    // that is described but not allocated. `blank` has the kind's name and traits.
    bool (*declare)(World *world, const WorldPlan *plan, Resource blank, Error *error);
    // Gives a new store its contents. `from` is null, or the resource of its name in the plan,
    // which has another shape. A kind that has only blocks needs none: those carry over whole or
    // not at all.
    bool (*migrate)(World *world, const WorldPlan *plan, Resource *resource, const Resource *from,
                    Error *error);
    // Optional: works out what follows from the contents, before later kinds get theirs.
    void (*settle)(World *world);
} ResourceKind;

// In the order in which they are made. It ends with a null name.
extern const ResourceKind resource_kinds[];

// The kind of the resource of that name, or null.
const ResourceKind *resource_kind(const char *name);
// The cells that have been loaded for the grid of that name, or null.
Resource *resource_loaded_cells(const State *state, const char *grid);
