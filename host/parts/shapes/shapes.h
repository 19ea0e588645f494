// The dots, lines and triangles of a behaviour's `draw`. Its program puts them in a queue, in world
// units, and the kernels in shaders/shapes/ measure and draw them. If they do not all fit in the
// queue, the particles are taken in batches. Only raster.c uses this.
#pragma once

#include "render/drawing.h"

// Particles whose shapes fit in the queue together.
typedef struct {
    size_t part; // Of the store.
    uint32_t first, count;
    uint32_t shards;  // The queue is in so many equal parts for this batch.
    uint32_t fullest; // The most shapes in any of them.
} ShapeBatch;

// Zeroed, it is ready.
typedef struct {
    Buffer queue;
    Buffer sizes; // For each slot of the queue, how many pixels its shape may cover.
    Buffer tasks; // The pieces of large shapes.
    Buffer tally;
    Readback readback;
    // The rest is about the picture that was last planned.
    ARRAY(ShapeBatch) batches;
    size_t queued;        // The batch that is in the queue.
    uint32_t most_pixels; // That one shape may try, to bound the cost.
    uint32_t most_tasks;  // In any batch.
    bool has_corners[3];  // Whether there are dots, lines and triangles.
} Shapes;

// Runs `draw` for every particle, and measures the shapes. It waits for the GPU.
bool shapes_plan(Shapes *shapes, const Drawing *drawing, Error *error);
// Each of these is one pass over the shapes that were planned: into the frame; into the bound
// framebuffer as GL's own primitives; or against the pointer.
bool shapes_draw(Shapes *shapes, const Drawing *drawing, Error *error);
bool shapes_draw_with_gl(Shapes *shapes, const Drawing *drawing, Error *error);
bool shapes_pick(Shapes *shapes, const Drawing *drawing, Error *error);
// Afterwards it is zeroed.
void shapes_free(Shapes *shapes);
