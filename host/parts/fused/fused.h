// Stepping and drawing in one program, for very many glowing dots. A pass waits on memory and a
// drawing on atomics, so together they take little longer than either.
//
// The light goes into the rasteriser's frame during the step, on a guess at the picture that will
// be asked for next. If anything turns out otherwise, that light is cleared and the picture is
// drawn as usual. Particles and pictures have the same bits either way.
#pragma once

#include "render/drawing.h"

// Zeroed, it is ready.
typedef struct {
    Look look;  // The guess.
    bool drawn; // The frame holds its light, for the world as the next four describe it.
    uint64_t changes, version;
    double time;
    Inputs inputs;
    uint32_t rests;    // How many chances to pass up, after a wrong guess.
    uint64_t pictures; // How many guesses have been right.
} Fused;

// Whether a world has enough particles for it to be tried.
bool fused_is_worth_trying(const World *world);
// Offers to run the last pass of the world's next step.
void fused_offer(struct Raster *raster, World *world, const Look *look);
// Whether the raster's frame holds this picture already. If not, it is empty afterwards.
bool fused_take(struct Raster *raster, const World *world, const Look *look);
