// Where the grids that have a `shade` are in space: each is a sheet or a volume. There is no GL
// here.
#pragma once

#include "parts/grids/specs.h"
#include "render/look.h"
#include "step/world.h"

enum { FIGURE_VOLUME = 3, MOST_FIGURES = GRIDS_MOST };

typedef struct {
    const TableSpec *spec;
    TableShape shape; // A sheet's box is 0 along the axis that it faces.
    // The last axis of size 1, or FIGURE_VOLUME. So a 1D grid is a sheet of stripes, and a sum is a
    // sheet of one colour.
    uint32_t facing;
} Figure;

typedef struct {
    Figure items[MOST_FIGURES]; // In the order of their pragmas.
    size_t count;
} Figures;

Figures figures_of(const World *world);
// Widens the bounds to hold them all. Bounds that are NaN hold nothing yet.
void figures_bound(const Figures *figures, double min[3], double max[3]);
// For a behaviour that draws only grids: a place from which a camera with the default field of view
// sees them whole, and a sheet face on. False for any other behaviour.
bool figures_viewpoint(const Behaviour *behaviour, float position[3]);
// The `sim.id` of the cell under a pixel, or UINT32_MAX. That is on the nearest sheet, or else
// halfway through a volume.
uint32_t figures_pick(const Figures *figures, const Look *look, float x, float y);
