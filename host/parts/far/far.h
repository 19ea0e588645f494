// The far field: at each particle, the pull of all the others, for motes_far() to read. It is the
// exact sum where that is quicker, and otherwise comes from a tree that is built afresh each time.
// shaders/far/ does the work.
#pragma once

#include "behaviour/shader.h"
#include "gpu/program.h"

typedef struct World World;

// The bit of a fault's site that says that it is the far field's.
#define FAR_FAULT 0x10000000U

// Zeroed, it has no buffers. It takes them when they are first needed.
typedef struct {
    Buffer fields;  // A vec4 for each id.
    GLuint texture; // A view of those.
    Buffer bodies, summary;
    Buffer extremes[2]; // This computation's, and the next one's, which this one clears.
    // Only for the tree.
    Buffer sorted_bodies, items[2], keys, digit_counts, leaves, nodes, trial, exact_samples;
} FarField;

// The GPU memory that the world's far field needs at most.
size_t far_bytes(const World *world);
// For a new world: compiles the kernels and checks the count, if its behaviour has the pragma.
bool far_prepare(const World *world, Error *error);
bool far_compute(World *world, Error *error);
// Fails with the message for such a fault.
bool far_explain(const Shader *shader, uint32_t site, Error *error);
// Lets the next program call motes_far.
void far_bind(FarField *far, Program *program);
void far_free(FarField *far);
