// Particles to pixels, and finding the particle under a pixel. This file chooses the program and
// cuts the picture into bands; a Style says how the pixels of a band are filled.
#pragma once

#include "render/drawer.h"
#include "render/targets.h"

// Zeroed, it is ready.
typedef struct Raster {
    // What shaders add to: some words for each pixel of a band of rows, all zero between bands. A
    // picture that does not fit in one storage block is drawn in several bands.
    Buffer frame;
    bool is_drawn_ahead;     // A drawer has left the light of a picture to come in the frame.
    Buffer large_dots;       // The queue of dots that get a work group each.
    Buffer batch;            // See dots_draw_in_batches.
    Buffer choice;           // The best so far, in picking.
    Shader *shader;          // What last drew,
    const ProgramType *type; // and with which of its programs.
    bool used_stand_in;      // A shader that has been replaced drew in place of the world's own.
    DrawingMonitor monitor;
} Raster;

// One drawing of the particles, or one picking.
typedef struct Drawing {
    Raster *raster;
    DrawerStates *states; // The renderer's.
    const World *world;
    const WorldMoment *moment;
    const Look *look;
    const struct Style *style;
    Inputs inputs;  // With this drawing's camera.
    Shader *shader; // The behaviour's, or the last one while that compiles.
    const ProgramType *type;
    int32_t band[2]; // Its first row, and how many it has.
    bool picks;
    float aim[2]; // The pixel to pick at.
    bool second_pass;
    // Makes one pass over the particles.
    bool (*draw_particles)(const struct Drawing *drawing, Error *error);
} Drawing;

// A way of filling pixels. The core's is glow_style, in dots.h.
typedef struct Style {
    const char *look, *renderer; // The values of these settings that choose it. One may be null.
    const ProgramType *program;  // The behaviour's program that draws dots.
    // What is drawn hides what is behind it: wholly, or by its alpha. With either, the canvas has
    // depth, and its alpha is coverage.
    bool has_depth, is_translucent;
    uint32_t frame_words; // For each pixel. With none, the style draws with GL's own rasteriser.
    // Its kernels for the dots that were queued as large, and for staged dots.
    const char *large_kernel, *staged_kernel;
    KernelSet kernels, staged_kernels;
    // Binds the uniforms that are its own.
    void (*bind)(const Drawing *drawing, Program *program);
    // Calls `draw_particles` for each pass that it needs, and writes the band's rows of the canvas.
    // The frame must be left clear, even after a failure.
    bool (*draw_band)(Drawing *drawing, Canvas canvas, Error *error);
    // Optional: works on the whole canvas afterwards, before anything else is drawn there.
    bool (*shade)(struct Renderer *renderer, const WorldMoment *moment, const Look *look,
                  Error *error);
} Style;

const ProgramType *raster_program_kind(const Look *look);
// The GPU memory that the frame takes for such pictures, and allocating it.
size_t raster_bytes(const Gpu *gpu, const Look *look);
bool raster_reserve(Raster *raster, const Device *device, const Look *look, Error *error);
// Writes every pixel of the canvas.
bool raster_draw(Raster *raster, DrawerStates *states, const WorldMoment *moment, const Look *look,
                 Canvas canvas, Error *error);
// `*id` is UINT32_MAX if no particle is near the pixel.
bool raster_pick(Raster *raster, DrawerStates *states, const World *world, const Look *look,
                 float x, float y, uint32_t *id, Error *error);
void raster_free(Raster *raster);
// Whether the frame, as it is now, holds the whole of such a picture.
bool raster_is_one_band(const Raster *raster, const Look *look);
// The limit that MOTES_BAND_BYTES sets, so that tests can have bands in a small picture, or 0.
size_t raster_test_band_bytes(void);

// A drawing of dots by the world's own shader, with no band yet.
Drawing drawing_create(Raster *raster, DrawerStates *states, const WorldMoment *moment,
                       const Look *look);
// The behaviour's program, with all that it needs but the particles. Null on failure.
Program *drawing_program(const Drawing *drawing, Error *error);
// Gives any program the camera, the frame and the pass.
void drawing_bind(const Drawing *drawing, Program *program);
// Runs a kernel that decodes the band from the frame into the canvas.
void drawing_collect(const Drawing *drawing, Program *kernel, Canvas canvas);
// The pixels of the picture for each particle.
double drawing_pixels_each(const Drawing *drawing);
