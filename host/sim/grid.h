// The copy of the particles that a pass reads others from, and the counting sort that puts it in
// order of grid cell. shaders/grid/ does the work.
#pragma once

#include "sim/store.h"

typedef struct {
    uint32_t cells[3];
    float box_size[3], extent[3];
    float radius, reach;
    bool wraps;
} GridShape;

// Zeroed, it holds nothing.
typedef struct {
    GridShape shape;
    Buffer before, tickets, members; // As large as the count.
    Buffer counts, starts, blocks;   // As large as the grid.
} Grid;

// What it needs at most, and the most particles that it can hold.
size_t grid_bytes(const Layout *layout, uint32_t count, bool sorts);
uint32_t grid_ceiling(const Gpu *gpu, const Layout *layout);
bool grid_create(Grid *grid, const Layout *layout, uint32_t count, bool sorts, Error *error);
void grid_free(Grid *grid);

// `box` is the half-width.
GridShape grid_shape(const Gpu *gpu, uint32_t count, double radius, const double box[3],
                     bool wraps);
// The pass that follows must write every particle to the store at its new slot. With `map`, the
// store's slots are the new ones. Cells with more than `fullest` are not put in order of id.
bool grid_sort(Grid *grid, Store *store, GridShape shape, bool map, uint32_t fullest, Error *error);
// Keeps the store's order, and the cells of the last sort.
void grid_copy(Grid *grid, Store *store);
// For a program that reads the copy.
void grid_bind(const Grid *grid, Program *program);
