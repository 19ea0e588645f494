// A running simulation: one behaviour, its particles and its clock.
#pragma once

#include "behaviour/hooks.h"
#include "gpu/profile.h"
#include "sim/grid.h"
#include "sim/monitor.h"

// A check that does not wait still costs as much as a small step, so it is made only this often.
#define CHECK_SECONDS 0.015

// What comes from outside. It may change between any two steps.
typedef struct {
    double dt;
    uint32_t seed;
    uint32_t budget;  // Loop iterations for one particle.
    uint32_t watched; // The id that prints, or UINT32_MAX.
    float pointer[3];
    bool pointer_down;
    float view[16], projection[16];
} Inputs;

// The part that a reload, a switch or a load replaces.
typedef struct {
    Behaviour *behaviour;
    Store *store;
    uint64_t step;
    double time;
    Inputs inputs;
} World;

// Set `tools.gpu` and `tools.kernels`, and zero the rest. It has no world until the first
// sim_adopt.
typedef struct {
    Tools tools;
    World world;
    Grid grid;
    Monitor monitor;
    double next_check;
    Profile profile;
    uint64_t changes; // Goes up whenever the particles may have changed.
    Strings messages; // From hooks. The owner takes these and the prints.
    Prints prints;
} Sim;

// How to make a new world. Particles come from spawn, then the fill hook, then `carry` or `rows`.
typedef struct {
    World world; // With no store. Its behaviour is given away, whatever the outcome.
    uint32_t count;
    bool start, configure; // Hooks to call.
    uint32_t unfilled;     // How many ids the fill hook skips.
    Store *carry;          // Borrowed, and may be the running store.
    bool fit;              // Scale `carry` into the behaviour's space.
    Rows *rows;
} Plan;

// Builds the plan beside the running world, and swaps only if all of it worked.
bool sim_adopt(Sim *sim, Plan *plan, Error *error);
void sim_free(Sim *sim);

// Queues one step. It fails if a hook does; a fault on the GPU shows in sim_check.
bool sim_step(Sim *sim, Error *error);
// Collects prints. After a fault the clock goes back to the step that had it.
bool sim_check(Sim *sim, bool wait, Error *error);

// `argument` and `markers` are as in HookCall.
bool sim_call_hook(Sim *sim, const World *world, uint32_t count, Hook hook, const void *argument,
                   Markers *markers, Error *error);

// Random numbers differ for each of these, and for each pass of each step.
enum { STREAM_SPAWN = -1, STREAM_DRAW = -2 };
// Gives a behaviour's program everything but the particles.
void world_prepare(const World *world, Program *program, int stream, const Monitor *monitor);
// Gives it one part of the store, and returns how many particles that holds.
uint32_t world_bind_part(const World *world, Program *program, size_t part);
// For a program that calls motes_load on the particles as they are now.
void sim_share_particles(Sim *sim, Program *program);
