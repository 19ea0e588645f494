// A simulation that is ready to step: one behaviour, its state, and the stages of its step.
// build.h makes one.
#pragma once

#include "base/messages.h"
#include "behaviour/hooks.h"
#include "glsl/feature.h"
#include "state/state.h"
#include "step/hook_rows.h"
#include "step/monitor.h"
#include "step/neighbours.h"
#include "step/stages.h"
#include "step/tables.h"

// What comes from outside. It may change between any two steps.
typedef struct {
    double dt;
    uint32_t seed;
    uint32_t loop_budget; // Iterations for one particle.
    uint32_t watched;     // The id that prints, or UINT32_MAX.
    float pointer[3];
    bool pointer_down;
    float view[16], projection[16];
} Inputs;

// The bytes of the resource "clock", as a snapshot holds them too.
typedef struct {
    uint64_t step;
    double time;
} Clock;

// How many particles are alive. The buffer in which the GPU keeps this starts with it.
typedef struct {
    uint32_t alive, top; // `top` is for the feature that keeps the buffer.
    uint64_t dropped;    // Particles that could not come alive, for lack of room.
} Population;

typedef struct {
    const Feature *feature;
    void *state;
} FeatureState;

typedef struct World {
    Device *device;     // Borrowed.
    Messages *messages; // Borrowed.
    Behaviour *behaviour;
    HookSession session;
    Inputs inputs;
    State state;
    // These point into the state.
    Clock *clock;
    Block *data;
    Store *particles;     // With no rows if the behaviour has no struct Particle.
    Tables tables;        // Besides the particles: one for each of the outline's.
    uint32_t asked_count; // How many particles there are, or would be if it had one.

    ARRAY(FeatureState) features; // One for each of the outline's.
    // If the outline `has_lives`, a feature's `create` sets these: what the particles' Store.lives
    // is to be, and a buffer that starts with the Population.
    Store *lives;
    const Buffer *population;

    Stages stages;
    PassPartner partner;    // Whoever sets it does so before every step.
    Neighbours *neighbours; // Null unless the behaviour reads other particles.
    // A bit for each id that did not travel to where it now is. It is empty until a drawing needs
    // it.
    Buffer *jumps;
    Monitor monitor;
    Writes writes;  // Those of the hooks of a build, until they have landed.
    Strings warned; // What features have warned of, so that each warning comes once.
    // The version of the parameters that the tables' shapes and the stages are known to fit.
    uint64_t followed_version;
    uint32_t resizes; // How often parameters have made it resize its tables.
    uint32_t edits;   // How often a hook has written to it between steps.
    // Goes up whenever the state may have changed, and from one world to the next.
    uint64_t changes;
} World;

void world_destroy(World *world);

static inline const Outline *world_outline(const World *world) {
    return &world->behaviour->shader->outline;
}

// The feature's state, or null if the behaviour does not ask for the feature.
void *world_feature_state(const World *world, const Feature *feature);
// The table that a pass runs over: the one declared by `spec`, or with null the particles.
Table world_table(const World *world, const TableSpec *spec);
// One of `world->tables`, or null with an error that says why.
const Table *world_find_table(const World *world, const char *name, Error *error);

// Waits for the GPU.
Population world_population(const World *world);
// Null if every particle is always alive.
static inline const Buffer *world_population_buffer(const World *world) {
    return world->population;
}
// Adds what features have to say in `status` about one table, or with null about the whole run.
void world_describe(const World *world, const Table *table, cJSON *reply);

// The first half of a step: the hook `before_step`, and world_follow_parameters. If it fails,
// nothing has changed. `landed` gains what the hook has written, for the caller to free.
bool world_begin_step(World *world, Writes *landed, Error *error);
// Queues the rest. If that fails, the state may be half stepped. A fault on the GPU shows only in
// world_check.
bool world_finish_step(World *world, Error *error);
// Whether a step can fail after it has changed something.
bool world_step_can_fail(const World *world);
// Collects prints and faults. After a fault the state is half stepped, and the clock may be ahead.
bool world_check(World *world, bool wait, Error *error);
// The step that had the fault which world_check has just reported.
uint64_t world_fault_step(const World *world);

// Whether parameters can change the shape of some table, or the stages of a step.
bool world_can_reshape(const Behaviour *behaviour);
// Fails if the parameters give a world that cannot step.
bool world_check_parameters(const Behaviour *behaviour, Error *error);
// Resizes tables and plans the step anew, if parameters that they depend on have changed. On
// failure the world is as it was, and cannot step until they change again.
bool world_follow_parameters(World *world, Error *error);
// Builds the world again in place, with the contents of `from`. It keeps its address and its
// behaviour, which callers hold, and what it has yet to report.
bool world_rebuild(World *world, const State *from, Error *error);

// Calls a hook of a world that is whole, passes on what it says, and lands what it writes. The
// caller fills in `call.argument` or `call.markers` if the hook needs one. If it fails, nothing has
// changed.
bool world_call_hook(World *world, Hook hook, HookCall call, Error *error);
// The same for `start`, `configure` and `fill`, whose writes go to the world's `writes`. `get`
// reads tables from `state`.
bool world_call_build_hook(World *world, Hook hook, HookCall call, const State *state,
                           Error *error);

// Each stream has random numbers of its own. Those from 0 up have new ones in each step.
enum {
    STREAM_TABLE_SPAWN = -3, // Less the table's index.
    STREAM_DRAW = -2,
    STREAM_SPAWN = -1,
    // A pass's is its index, plus this for each time that it has run already in the step.
    STREAM_REPEAT = OUTLINE_MAX_PASSES,
    STREAM_DRAWING_PASSES = 1 << 30, // Plus the index of a pass that is run for a picture.
};

// What one of the behaviour's programs is run with.
typedef struct {
    Uses uses; // Of the code that it runs.
    int stream;
    const Monitor *monitor; // Where it reports to.
    // Any of these that is not null takes the place of the world's own. Another store must have the
    // same fields, count and lives.
    const Inputs *inputs;
    const Clock *clock;
    Store *particles;
} ProgramInputs;

// Gives a program its parameters, `sim`, and what features have for it.
void world_bind(const World *world, Program *program, ProgramInputs given);
// The same for a program that runs between steps and may read other particles. The sort or the copy
// that it needs is made once, and serves until the world changes.
bool world_provide(const World *world, Program *program, ProgramInputs given, Error *error);
// For whoever moves particles between steps: the next world_provide must sort or copy again.
void world_note_moved(const World *world);
// Gives a uniform the hash that a stream's random numbers start from.
void world_bind_salt(const World *world, Program *program, const char *name, int stream);
// Gives a program one section of a store to work on, and returns how many rows that holds.
uint32_t world_bind_section(const Store *store, size_t section, Program *program);
