// A step as a list of stages, planned once for each behaviour and number of repeats. A stage says
// what it reads and writes. From that follow the stages that must come before it, the barriers, and
// the buffers that its program is given.
#pragma once

#include "behaviour/behaviour.h"
#include "gpu/profile.h"
#include "gpu/program.h"

typedef struct World World;

// What a stage can read or write. Those after the first two are worked out from the particles.
enum {
    DATA_PARTICLES = 1,
    DATA_POSITIONS = 2, // Written by any pass that is not marked `:still`.
    DATA_COPY = 4,      // The particles as they were before a pass, for it to read others from.
    DATA_CELLS = 8,     // Which particles of the copy are in each cell of the neighbour search.
    DATA_SLOTS = 16,    // Where each id is in the copy.
    DATA_SORT = DATA_COPY | DATA_CELLS | DATA_SLOTS,
    DATA_SUMS = 32,     // The adds to grids that have not landed yet.
    DATA_FAR = 1 << 12, // The far field at each particle.
    // Above these, each grid's cells have the bit that stands for reading it, USES_READ_GRID.
};

typedef struct Stage {
    bool (*run)(World *world, const struct Stage *stage, Error *error);
    unsigned reads, writes;
    Work work;        // Which part of `time step N split` it counts towards.
    const Pass *pass; // For a stage that runs one of the behaviour's passes, or lands its adds.
    uint32_t round;   // Of the innermost repeat that the pass is in.
    uint32_t earlier_runs; // How often the step has run the pass before.
    bool is_retry;         // It runs the pass again, if the adds call for that: see adds.h.
    bool waits;            // An earlier stage may still be using what it needs.
} Stage;

typedef ARRAY(Stage) Stages;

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

// What code reads, given its USES_ bits.
unsigned stages_reads(unsigned uses);
// For a program that runs between steps: brings what it reads up to date, and gives it that.
bool stages_provide(World *world, unsigned reads, Program *program, Error *error);
