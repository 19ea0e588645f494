// The kinds of resource that make up a world's state. resources.c has the core's, and a feature
// lists its own.
#pragma once

#include "step/build.h"

#define RESOURCE_CLOCK "clock"
#define RESOURCE_DATA "data"
#define RESOURCE_PARTICLES "particles"
#define RESOURCE_POINTS "points"
// "loaded.NAME" has the fields of the table NAME that files have given, and its shape.
#define RESOURCE_LOADED "loaded"
// Only in a state that a failure has left half done. Its block is text that says how.
#define RESOURCE_DAMAGE "damage"

typedef struct ResourceKind {
    const char *name; // A kind with several resources calls each KIND.NAME.
    unsigned traits;
    // The size depends on parameters, so it is declared only after the hooks that may set those.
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
    // Optional, for a kind without which the particles mean something else. If the plan has it and
    // the behaviour does not, this gives the particles their values, in place of spawn_particles.
    bool (*migrate_without)(World *world, const WorldPlan *plan, Resource *particles,
                            const Resource *from, Error *error);
} ResourceKind;

typedef ARRAY(const ResourceKind *) ResourceKinds;

// The kinds that a behaviour has, in the order in which they get their contents: the clock and the
// data; the features', with those `after_hooks` last; and then the particles, whose spawn may read
// all those. The caller frees the array.
ResourceKinds resource_kinds(const Outline *outline);
// A kind that has `migrate_without`, and that the plan has and the world lacks. Otherwise null.
const ResourceKind *resource_kind_ending(const World *world, const WorldPlan *plan);
// The kind of the resource of that name, or null.
const ResourceKind *resource_kind(const char *name);
// The cells that have been loaded for the table of that name, or null.
Resource *resource_loaded_cells(const State *state, const char *table);
