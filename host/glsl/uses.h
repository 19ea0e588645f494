// Which of the host's functions a piece of a behaviour's code uses, itself or through the functions
// that it calls. Buffers are bound, stages planned and GLSL left out according to this.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// An index into an outline's `host_functions`. The core's come first; a feature asks the outline
// for the numbers of its own.
typedef uint32_t Use;

enum {
    USE_OWN_NEIGHBOURS, // for_each_neighbour, which needs a particle to be round.
    USE_NEIGHBOURS,     // The search, through for_each_near or for_each_neighbour.
    USE_LOAD,
    USE_STORE,
    USE_BARRIER,
    USE_DERIVATIVE, // dFdx and its like, which a compute shader cannot call.
    USE_ID,
    USES_MOST = 56,
};

// A set. Zeroed, it is empty.
typedef struct {
    uint64_t bits;
} Uses;

static inline bool uses_have(Uses uses, Use use) {
    return (uses.bits >> use & 1) != 0;
}

static inline bool uses_any(Uses uses) {
    return uses.bits != 0;
}

static inline bool uses_overlap(Uses a, Uses b) {
    return (a.bits & b.bits) != 0;
}

static inline void uses_add(Uses *uses, Use use) {
    uses->bits |= UINT64_C(1) << use;
}

static inline void uses_remove(Uses *uses, Use use) {
    uses->bits &= ~(UINT64_C(1) << use);
}

// Returns whether that added anything.
static inline bool uses_add_all(Uses *uses, Uses more) {
    bool grows = (more.bits & ~uses->bits) != 0;
    uses->bits |= more.bits;
    return grows;
}

// Whether the code reads other particles than its own, which it does from a copy.
static inline bool uses_other_particles(Uses uses) {
    return uses_have(uses, USE_NEIGHBOURS) || uses_have(uses, USE_LOAD);
}

// The places in a behaviour from which a host function may be called, with their helpers.
enum {
    IN_SPAWN = 1,
    IN_PARTICLE_PASS = 2,
    IN_MAIN = 4, // A behaviour's own.
    IN_TABLE_SPAWN = 8,
    IN_TABLE_PASS = 16,
    IN_DRAWING = 32,
    IN_GLOBALS = 64, // The first values of global variables.
    IN_PASSES = IN_PARTICLE_PASS | IN_MAIN | IN_TABLE_PASS,
    IN_FUNCTIONS = IN_GLOBALS - 1,
    ANYWHERE = IN_FUNCTIONS | IN_GLOBALS,
};

// One or more GLSL functions that the host gives to behaviours, and that count as one use.
typedef struct {
    const char *names; // With spaces between them. A feature's must start with "motes_".
    unsigned places;
    const char *rule; // Why it fails elsewhere, to follow words such as "in spawn, ". Or null.
} HostFunction;
