// Draws the grids that have a `shade`. The behaviour's program for each one puts its colours in a
// texture, and parts/grids/shaders/drawn/trace.comp lays them all into the picture of the
// particles.
#pragma once

#include "render/raster.h"

// A texture that holds several grids' colours, one after another along its last axis.
typedef struct {
    GLuint texture;
    uint32_t size[3];
} Atlas;

// Zeroed, it is ready.
typedef struct {
    Atlas sheets, volumes;
    Monitor monitor;
    uint64_t monitor_version; // A fault stands until the code or a parameter changes.
    uint32_t monitor_budget;
} DrawnGrids;

// Whether there are only grids to draw. The canvas then needs nothing in it beforehand.
bool drawn_grids_are_all(const World *world);
// Adds them to the canvas, in front of solid particles and behind them. A sheet leaves its depth.
bool drawn_grids_draw(DrawnGrids *drawn, World *world, const Look *look, Canvas canvas,
                      Error *error);
// Passes on what `shade` printed, and fails if it had a fault. `wait` is as for monitor_check.
bool drawn_grids_check(DrawnGrids *drawn, World *world, bool wait, Error *error);
// Afterwards it is zeroed.
void drawn_grids_free(DrawnGrids *drawn);
