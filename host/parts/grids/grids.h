// A world's grids. Each is the resource "grid.NAME": a store with a row for each cell, x fastest,
// whose facts are its size and box. adds.h is how passes add to one.
#pragma once

#include "parts/grids/specs.h"
#include "step/resources.h"

enum { GRID_CELLS_IN_GROUP = 4096 }; // For a kernel that clears or lands a large grid.

// What the feature keeps for a grid. The first three are those of its Table.
typedef struct {
    const TableSpec *spec; // Its name, and the rest of its pragma.
    TableShape shape;
    Store *cells;      // In the state. It has one section.
    Buffer spare;      // What a pass writes while it reads other cells. The two then change places.
    Buffer blank_cell; // What `clear` gives every cell.
    GLuint texture;    // A view of the cells, once a program has needed one.
} Grid;

typedef ARRAY(Grid) Grids;

// In the order of the world's tables.
Grids *grids_of(const World *world);

// Gives a behaviour's program every grid's geometry, and the cells of those that it reads.
void grids_bind(const World *world, Uses uses, Program *program);
// As table_shape_wanted. It fails if a size, the box or a unit is unsound.
bool grid_shape_wanted(const Behaviour *behaviour, const TableSpec *spec, uint32_t count,
                       TableShape *shape, Error *error);
// The functions of the grids' ResourceKind. New cells come from the grid's `spawn`, and then from
// what `from` has of each field at each cell's centre, if it is not null.
bool grids_declare(World *world, const WorldPlan *plan, Resource blank, Error *error);
bool grids_spawn_cells(World *world, const WorldPlan *plan, Resource *cells, const Resource *from,
                       Error *error);
// The GPU memory that grids_create will take.
size_t grids_scratch_bytes(const World *world);
bool grids_create(World *world, Error *error);
void grids_free(Grids *grids);

// The store of a grid that the state is known to have.
Store *grid_cells(const State *state, const TableSpec *spec);
bool grid_has_doubles(const TableSpec *spec);
// One of the kernels in shaders/, or its twin that can work on doubles.
Program *grid_kernel(const World *world, const char *name, bool doubles);
// Gives every cell zeros, or for `min` and `max` the far end of the type, unless the world has a
// fault. No barrier follows.
void grid_clear(const World *world, const Grid *grid);
// Exchanges the cells and the spare.
void grid_swap(Grid *grid);
// Runs a pass over cells, with a program that has been given its inputs. No barrier follows.
void grid_run_pass(World *world, const Pass *pass, Program *program);
