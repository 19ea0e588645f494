// A world's grids. Each is the resource "grid.NAME": a store with a row for each cell, x fastest,
// whose facts are its size and box. adds.h is how passes add to one.
#pragma once

#include "behaviour/behaviour.h"
#include "step/tables.h"

#define RESOURCE_GRID "grid"

typedef struct World World;

typedef TableShape GridShape;

typedef struct {
    const GridSpec *spec; // Its name, and the rest of its pragma.
    GridShape shape;
    Store *cells;      // In the state. It has one part.
    Buffer spare;      // What a pass writes while it reads other cells. The two then change places.
    Buffer blank_cell; // What `clear` gives every cell.
    bool is_new;       // Its cells were spawned for this world, and no step has cleared them since.
    GLuint texture;    // A view of the cells, once a program has needed one.
} Grid;

typedef ARRAY(Grid) Grids;

// Null, with an error that says why, if the world has no grid of that name.
Grid *grids_find(const World *world, const char *name, Error *error);
// Gives one of the behaviour's programs every grid's geometry, and the cells of those that code
// with these USES_ bits reads. stages_provide does this too.
void grids_bind(World *world, unsigned uses, Program *program);
// The values of a field, named as GRID.FIELD, for as many cells as there is room for. Returns how
// many numbers the field has in all. `state` may lack the grid or the field, and then they are 0.
uint32_t grids_read_field(const Outline *outline, const State *state, const char *name,
                          double *values, uint32_t capacity);

// The shape that the parameters and the count of particles ask for now. It fails if a size, the box
// or a unit is unsound.
bool grid_shape_wanted(const Behaviour *behaviour, const GridSpec *spec, uint32_t count,
                       GridShape *shape, Error *error);
bool grid_shape_equal(const GridShape *a, const GridShape *b);
// False if the resource is not a sound grid, as may be so in a file.
bool grid_shape_of(const Resource *resource, GridShape *shape);
// Adds the grids that the behaviour needs to the state, as ResourceKind.declare does.
bool grids_declare(World *world, Resource blank, Error *error);
// The GPU memory that grids_create will take.
size_t grids_scratch_bytes(const World *world);
// Fills world->grids, once the state's stores are allocated.
bool grids_create(World *world, Error *error);
void grids_free(Grids *grids);

// The store of a grid that the state is known to have.
Store *grid_cells(const State *state, const GridSpec *spec);
bool grid_has_doubles(const GridSpec *spec);
// One of the programs in shaders/grid/, or its twin that can work on doubles.
Program *grid_kernel(const World *world, const char *name, bool doubles);
// Gives every cell zeros, or for `min` and `max` the far end of the type, unless the world has a
// fault. No barrier follows.
void grid_clear(const World *world, const Grid *grid);
// Exchanges the cells and the spare.
void grid_swap(Grid *grid);
// Runs a pass over cells, with a program that has been given its inputs. No barrier follows.
void grid_visit(Grid *grid, const Pass *pass, Program *program);
