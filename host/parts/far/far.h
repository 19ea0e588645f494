// The far field: at each particle, the pull of all the others, for motes_far() to read. It is the
// exact sum where that is quicker, and otherwise comes from a tree that is built afresh each time.
// The kernels in shaders/ do the work.
#pragma once

#include "step/world.h"

extern const Feature far_feature;

// What `#pragma motes far` says.
typedef struct {
    const Token *pragma;
    const Token *mass_field; // Null if every particle has `mass`.
    Quantity mass, softening, tolerance;
} FarSpec;

static inline const FarSpec *far_spec(const Outline *outline) {
    return outline_spec(outline, &far_feature);
}

// The feature's state in a world. It takes its buffers when they are first needed.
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
// For a new world: compiles the kernels and checks the count.
bool far_prepare(World *world, Error *error);
bool far_compute(World *world, Error *error);
// Takes a FarField.
void far_free(void *state);
