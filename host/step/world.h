// A simulation that is ready to step: one behaviour, its state, and the stages of its step.
// build.h makes one.
#pragma once

#include "base/messages.h"
#include "behaviour/hooks.h"
#include "parts/births/births.h"
#include "parts/far/far.h"
#include "parts/grids/adds.h"
#include "parts/grids/order.h"
#include "state/state.h"
#include "step/monitor.h"
#include "step/neighbours.h"
#include "step/stages.h"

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

typedef struct World {
    Device *device;     // Borrowed.
    Messages *messages; // Borrowed.
    Behaviour *behaviour;
    Inputs inputs;
    State state;
    // These point into the state.
    Clock *clock;
    Block *data;
    Store *particles; // It has no rows if the behaviour has no struct Particle.
    Grids grids;
    Tables tables; // Besides the particles.
    bool has_population;
    uint32_t asked_count; // How many particles there are, or would be if it had one.

    Stages stages;
    PassPartner partner;    // Whoever sets it does so before every step.
    Neighbours *neighbours; // Null unless the behaviour reads other particles.
    Adds adds;
    Births births;
    GridOrder grid_order;
    FarField far;
    Monitor monitor;
    // The version of the parameters that the grids' shapes and the stages are known to fit.
    uint64_t followed_version;
    uint32_t resizes; // How often parameters have made it resize its grids.
    // Goes up whenever the state may have changed, and from one world to the next.
    uint64_t changes;
} World;

void world_destroy(World *world);

// The first half of a step: the hook `before_step`, and world_follow_parameters. If it fails,
// nothing has changed.
bool world_begin_step(World *world, Error *error);
// Queues the rest. If that fails, the state may be half stepped. A fault on the GPU shows only in
// world_check.
bool world_finish_step(World *world, Error *error);
// Resizes grids and plans the step anew, if parameters that they depend on have changed. On failure
// the world is as it was, and cannot step until they change again.
bool world_follow_parameters(World *world, Error *error);
// Builds the world again in place, with the contents of `from`. It keeps its address and its
// behaviour, which callers hold, and what it has yet to report.
bool world_rebuild(World *world, const State *from, Error *error);
// Collects prints and faults. After a fault the state is half stepped, and the clock may be ahead.
bool world_check(World *world, bool wait, Error *error);
// The step that had the fault which world_check has just reported.
uint64_t world_fault_step(const World *world);

// Calls a hook, and passes on what it says. The caller fills in `call.argument` or `call.markers`
// if the hook needs one. If it fails, the data block and the parameters are as they were.
bool world_call_hook(World *world, Hook hook, HookCall call, Error *error);

// Random numbers differ for each of these, and for each pass of each step. A pass's is its index,
// plus STREAM_REPEAT for each time that it has run already in the step. A grid's spawn has
// STREAM_SPAWN_CELLS less the grid's index.
enum { STREAM_SPAWN = -1, STREAM_DRAW = -2, STREAM_SPAWN_CELLS = -3 };
enum { STREAM_DRAWING_PASSES = 1 << 30 };
enum { STREAM_REPEAT = OUTLINE_MAX_PASSES };
// Gives one of the behaviour's programs its parameters, `sim`, and where to report to.
void world_bind_inputs(const World *world, Program *program, int stream, const Monitor *monitor);
// Gives a uniform the hash that such random numbers start from.
void world_bind_salt(const World *world, Program *program, const char *name, int stream);
// Gives it one part of a store to work on, and returns how many rows that holds.
uint32_t world_bind_part(const Store *store, size_t part, Program *program);

// What one of the behaviour's programs is run with.
typedef struct {
    Uses uses; // Of the code that it runs.
    int stream;
    const Monitor *monitor; // Where it reports to.
    const Inputs *inputs;   // Null for the world's own.
    const Clock *clock;     // Likewise.
    Store *particles;       // Likewise. Another store must have the same fields, count and lives.
} ProgramInputs;

// Gives a program its parameters, `sim`, and what features have for it.
void world_bind(const World *world, Program *program, ProgramInputs given);
// The same for a program that runs between steps and may read other particles. The sort or the copy
// that it needs is made once, and serves until the world changes.
bool world_provide(const World *world, Program *program, ProgramInputs given, Error *error);
// For whoever moves the particles between steps: the next world_provide must sort or copy again.
void world_note_moved(const World *world);

// Waits for the GPU.
Population world_population(const World *world);
// A buffer that starts with the Population, or null if every particle is always alive.
const Buffer *world_population_buffer(const World *world);
// Whether a step can fail after it has changed something.
bool world_step_can_fail(const World *world);
// Whether parameters can change the shape of some table, or the stages of a step.
bool world_can_reshape(const Behaviour *behaviour);
// Fails if the parameters give a world that cannot step.
bool world_check_parameters(const Behaviour *behaviour, Error *error);
struct cJSON;
// Adds what features have to say in `status` about one table, or with null about the whole run.
void world_describe(const World *world, const Table *table, struct cJSON *reply);
