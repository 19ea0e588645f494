// How amounts are added to each field of a grid, so that no result depends on their order.
#pragma once

#include "parts/grids/specs.h"

// A grid with at most this many cells sums its floats exactly.
enum { GRID_MOST_EXACT_CELLS = 4096 };

typedef enum {
    ADD_WHOLE,  // Whole numbers, which wrap round.
    ADD_FLAG,   // A bool: "or".
    ADD_FIXED,  // Floats, as whole multiples of the unit that the pragma gives.
    ADD_SCALED, // Floats, as whole multiples of a power of two that follows the amounts.
    ADD_MIN,
    ADD_MAX,
} AddMethod;

AddMethod grid_add_method(const TableSpec *grid, const Field *field);
bool grid_has_method(const TableSpec *grid, AddMethod method);

// How many cells the grid has, or 0 if that depends on a uniform or on the count.
double grid_constant_cells(const TableSpec *grid);
// Whether the grid has scaled fields, and can be too large to sum those exactly. A pass whose
// amounts turn out not to suit the scale of such a grid is run again.
bool grid_may_need_retry(const TableSpec *grid);
bool pass_may_retry(const Outline *outline, const Pass *pass);

// The words of the cells of all the grids that are added to are numbered together. This is the
// number of the grid's first word, or with null how many there are.
uint32_t grid_first_added_word(const Outline *outline, const TableSpec *grid);

// The last step of a scan. A field whose amounts are all plain numbers gets a unit that keeps them
// exact, and so needs no scale. A pass over cells that may be run again is marked as reading its
// own grid, so that it leaves the old cells whole.
void grid_adds_prepare(Outline *outline);
