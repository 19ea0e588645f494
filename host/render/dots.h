// Each particle as one dot, and the core's own style, in which dots glow.
//
// The behaviour's program usually holds the rasteriser too. But NVIDIA's driver stops the whole
// process for much of a compile, and the rasteriser is most of that program. So after an edit, a
// window's dots are *staged*: a far smaller program leaves them in a buffer, and a kernel draws
// them from there.
#pragma once

#include "render/raster.h"

extern const Style glow_style;
extern const ProgramType staged_program, pick_program;

// Each is one pass over the particles: into the frame, or against the pointer.
bool dots_draw(const Drawing *drawing, Error *error);
bool dots_pick(const Drawing *drawing, Error *error);
// Has the behaviour's program put an item for each particle in the raster's `batch`, and calls
// `draw` whenever that is full.
bool dots_draw_in_batches(const Drawing *drawing, size_t item_size,
                          void (*draw)(const Drawing *drawing, uint32_t count), Error *error);
// Runs a program that draws every particle of a store.
void dots_visit(const Shader *shader, const Store *particles, Program *program);
// Whether every dot is too small for the queue of large ones.
bool dots_are_small(const World *world, const Look *look);

// Whether staging is worth its memory traffic.
bool dots_may_stage(const World *world);
// Compiles the kernels for it, if it may be used, so that the first edit need not wait for them.
void dots_prepare_staging(const World *world);

// The mean light over a square as tall as the picture, whatever the number of particles.
#define GLOW_TOTAL_LIGHT 0.3
// With few particles that would blind, so none gives more than this for each pixel of its radius
// squared.
#define GLOW_PEAK_LIGHT 1.5
// The light that a white particle gives.
double glow_light_each(const Drawing *drawing);
// The frame counts light in whole steps of this size.
float glow_step_light(const Drawing *drawing);
