// A step as a list of stages, planned once for each behaviour and number of repeats. A stage says
// what it reads and writes. From that follow the stages that must come before it, the barriers, and
// the buffers that its program is given.
#pragma once

#include "behaviour/behaviour.h"
#include "gpu/profile.h"
#include "state/store.h"

typedef struct World World;

// A set of the things that a stage can read or write.
typedef uint64_t Data;

// The last three are worked out from the particles.
enum {
    DATA_PARTICLES = 1,
    DATA_POSITIONS = 2, // Written by a pass that `moves`.
    DATA_COPY = 4,      // The particles as they were before a pass, for it to read others from.
    DATA_CELLS = 8,     // Which particles of the copy are in each cell of the neighbour search.
    DATA_SLOTS = 16,    // Where each id is in the copy.
    DATA_SORT = DATA_COPY | DATA_CELLS | DATA_SLOTS,
    DATA_CORE_BITS = 64 - USES_MOST,
};

// Whatever is behind a host function of a feature's, such as a table's rows. A pass that has the
// use reads this.
static inline Data data_of(Use use) {
    return UINT64_C(1) << (DATA_CORE_BITS + use);
}

typedef struct Stage {
    bool (*run)(World *world, const struct Stage *stage, Error *error);
    Data reads, writes;
    Work work;             // Which share of `time step N split` it counts towards.
    const Pass *pass;      // For a stage that runs one of the behaviour's passes, or ends one.
    uint32_t round;        // Of the innermost repeat that the pass is in.
    uint32_t earlier_runs; // How often the step has run the pass before.
    bool waits;            // An earlier stage may still be using what it needs.
} Stage;

typedef ARRAY(Stage) Stages;

// Something that a stage makes afresh, whenever a pass is to read it and it is out of date.
typedef struct {
    Data makes;
    Data from; // Writing any of these puts it out of date.
    bool (*run)(World *world, const Stage *stage, Error *error);
    Data can_add; // The stage makes these too on the way, if the pass reads them.
} Product;

// For the hooks of a feature that plan. The second adds the product's stage only if that is needed.
typedef struct Planner Planner;
void planner_add(Planner *planner, Stage stage);
void planner_provide(Planner *planner, Product product, const Stage *pass);

// May take over the pass that ends a step, to do work of its own in the same program. `run` returns
// whether it did.
typedef struct {
    bool (*run)(void *context, World *world, const Stage *stage);
    void *context;
} PassPartner;

// Replaces the stages, which borrow from the behaviour's shader, unless it fails. Repeats are
// written out, as many times as the parameters say now.
bool stages_plan(Stages *stages, const Behaviour *behaviour, Error *error);
bool stages_run(World *world, const Stages *stages, Error *error);

// For a stage that runs a pass: its stream of random numbers, and its program with all that it
// needs but the rows to work on.
int stages_stream(const World *world, const Stage *stage);
Program *stages_prepare_pass(World *world, const Stage *stage, Error *error);

// The half of world_provide that sorts or copies the particles, and binds the result.
bool stages_provide(const World *world, Store *particles, Uses uses, Program *program,
                    Error *error);
