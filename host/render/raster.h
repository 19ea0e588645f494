// Particles to pixels: the compute rasteriser, GL_POINTS, and finding the particle under a pixel.
#pragma once

#include "parts/fused/fused.h"
#include "parts/shapes/shapes.h"
#include "render/dots.h"

// What the rasteriser hands over: textures of the picture's size, top row first, which belong to
// the caller. Every texel is written. Nothing after this point knows of shapes, samples or bands.
typedef struct {
    // GL_RGBA16F: linear light before exposure, already multiplied by alpha. Alpha is the share of
    // the pixel that something solid covers, so it is 0 in glow.
    GLuint color;
    // GL_R32F, only for a solid look: the distance along the view to the nearest thing in the
    // pixel, or 1e30.
    GLuint depth;
} Canvas;

// Zeroed, it is ready.
typedef struct Raster {
    // Four words for each pixel of a band of rows, or eight if solid, all zero between bands. A
    // picture that does not fit in one storage block is drawn in several bands.
    Buffer frame;
    int32_t band[2]; // Its first row, and how many it has.
    Buffer choice;
    float aim[2]; // The pixel to pick at.
    Dots dots;
    Shapes shapes;
    Fused fused;
    GLuint points_texture, points_framebuffer, vertex_array;
    uint32_t width, height;
    float step_light; // The light of one step of the last glow frame.
    Shader *shader;   // What last drew, and in which way.
    ProgramKind kind;
    Monitor monitor;
    uint64_t monitor_version; // A fault stands until the code or a parameter changes.
    uint32_t monitor_budget;
} Raster;

ProgramKind raster_program_kind(const Look *look);
// Whether depth of field takes a drawing from each of many points of the lens. Glowing dots are
// spread as they are drawn, and solids afterwards.
bool raster_needs_lens_points(const World *world, const Look *look);
// The GPU memory that the rasteriser itself needs for such pictures, and allocating it.
size_t raster_bytes(const Gpu *gpu, const Look *look);
bool raster_reserve(Raster *raster, const Device *device, const Look *look, Error *error);
bool raster_draw(Raster *raster, World *world, const Look *look, Canvas canvas, Error *error);
// `*id` is UINT32_MAX if no particle is near the pixel.
bool raster_pick(Raster *raster, World *world, const Look *look, float x, float y, uint32_t *id,
                 Error *error);
void raster_free(Raster *raster);

// For fused.c. Whether the frame, as it is now, holds the whole of such a picture.
bool raster_is_one_band(const Raster *raster, const Look *look);
// Gives a program all that it needs to draw the world, but with faults going to the step's monitor.
void raster_describe_fused(Raster *raster, World *world, const Look *look, Program *program);

// A texture with one level, clamped and filtered.
GLuint texture_create(GLenum format, uint32_t width, uint32_t height);
