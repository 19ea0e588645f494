// Keeps particles that are near each other on a grid near each other in memory, so that they share
// what they read, and a work group's adds meet. No result depends on the order, so it is brought up
// to date only now and then, and each section of the store is sorted alone. shaders/order/ does the
// work.
#pragma once

#include "parts/grids/grids.h"

// Zeroed, it has sorted nothing.
typedef struct {
    Buffer spare_full, spare_last; // A section is sorted into the one of its size.
    Buffer tickets, sources;       // As large as a section.
    Buffer counts, starts, blocks; // As large as the number of bins.
    uint32_t steps_to_wait;
} GridOrder;

GridOrder *grid_order_of(const World *world);
// Whether particles like these, which are described but not allocated, should be kept in order.
bool grid_order_is_wanted(const Shader *shader, const Store *particles);
// Once in each step. It does nothing if the GPU has no memory to spare.
bool grid_order_update(World *world, Error *error);
void grid_order_free(GridOrder *order);
