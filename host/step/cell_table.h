// How the neighbour search cuts all of space into cells, and finds room for them in one table.
//
// Space is cut into tiles of one size, and a tile into cells that are about a radius wide. A tile's
// cells lie together in the table, row by row, from a start that is a hash of which tile it is. So
// tiles may overlap there, which costs a few more candidates but changes no result. Only the tile
// at the origin has its part of the table to itself. It is the behaviour's box, if there is room.
// shaders/step/cells.glsl is the other half.
#pragma once

#include "gpu/program.h"

// What a behaviour's neighbours pragma asks for.
typedef struct {
    double radius;
    double box[3]; // Half-widths. Zeros if there is no box.
    bool wraps;
    bool may_be_flat; // As outline_may_be_flat.
} SearchSpace;

typedef struct {
    SearchSpace space;
    double reach;          // The radius, and enough more to cover rounding.
    float box_size[3];     // The period of a space that wraps.
    float tile_size[3];    // 0 on an axis that is too short to tell cells apart.
    uint32_t cells[3];     // In a tile.
    uint32_t tile_mask[3]; // One less than the tiles round a wrap, which are a power of two.
    uint32_t tile_hash[3]; // What a tile's coordinates are multiplied by.
    uint32_t tile_starts;  // How many places in the table a tile may start at.
} CellTable;

// The most cells that a table for this many particles has.
uint32_t cell_table_most_cells(const Gpu *gpu, uint32_t count);
// The table must be zeroed, or planned before for the same count. The result depends on nothing but
// the other arguments. It fails for a box that floats cannot wrap.
bool cell_table_plan(CellTable *table, const Gpu *gpu, uint32_t count, SearchSpace space,
                     Error *error);
// How many cells come before those of the tile at the origin, and how many there are in all.
uint32_t cell_table_outer_cells(const CellTable *table);
uint32_t cell_table_length(const CellTable *table);

// The uniforms of shaders/step/cells.glsl, and those that a walk needs besides.
void cell_table_bind(const CellTable *table, Program *program);
void cell_table_bind_walk(const CellTable *table, Program *program);
