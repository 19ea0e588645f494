// Builds a new world beside the running one. Starting, reloading, resetting, loading and rewinding
// all come here, and differ only in the plan.
#pragma once

#include "step/world.h"

typedef struct WorldPlan {
    Behaviour *behaviour; // With its parameters.
    HookSession session;
    Inputs inputs;
    uint32_t count; // Of particles.
    // Where each resource takes its contents from, by name. What this lacks is made afresh.
    State from;
    // Hooks to call. Both are called anyway if the data block is made afresh.
    bool start, configure;
    uint32_t first_filled; // The first id that the `fill` hook is given.
    bool fit;              // Scale the positions in `from` into the behaviour's space.
    bool overwrote; // Set by world_build if the running world's stores have lost their contents.
} WorldPlan;

// Takes the plan's behaviour, whatever the outcome. `running` may be null. It lends the buffers
// that need no change, and is itself unchanged unless the GPU has no room for both worlds' stores.
// Even then a failure puts them back, if main memory had room for them.
World *world_build(WorldPlan *plan, const World *running, Device *device, Messages *messages,
                   Error *error);
// Has the shader, which other worlds may share, compiled for this one's buffers. A build does that.
void world_fit_shader(const World *world);
