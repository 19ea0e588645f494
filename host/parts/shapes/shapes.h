// The shapes of a behaviour's `draw`. Its program puts them in a queue, in world units, and the
// kernels in shaders/ measure and draw them. If they do not all fit in the queue, the particles are
// taken in batches. plan.c chooses those, batches.c goes through them, and drawer.c draws.
#pragma once

#include "parts/samplers/picture_texture.h"
#include "parts/shapes/order.h"
#include "parts/shapes/sampler_numbers.h"
#include "parts/shapes/tiles.h"
#include "render/dots.h"

// The layout of the queue, which shaders/queue.glsl describes, and of a task.
enum {
    MOST_SHARDS = 32,
    SHARD_COUNT_WORDS = 64,
    QUEUE_HEADER = MOST_SHARDS * SHARD_COUNT_WORDS * 4,
    SLOT_SIZE = 64,
    TASK_SIZE = 8,
};

enum {
    SIZES = 124, // The classes of size that the tally counts, four to an octave.
    SMALL = 96,  // A shape with no more pixels than this is drawn by one invocation,
    TEAM = 32,   // and a piece of any other by so many.
};

// Each kernel is compiled for one sort of shape, when such a shape is first drawn. Plain shapes are
// dots, lines and triangles. A model is a sprite or a copy of a mesh.
typedef enum { SORT_PLAIN, SORT_SPRITES, SORT_MESHES, SORTS } Sort;

enum { MOST_SHAPES = 1 << 28 }; // In a picture.

// Particles whose shapes fit in the queue together.
typedef struct {
    size_t section; // Of the store.
    uint32_t first, count;
    uint32_t shards;                // The queue is in so many equal shards for this batch.
    uint32_t fullest;               // The most shapes in any of them.
    uint64_t total, model_total;    // Of shapes, and of the models among them.
    uint32_t models[SAMPLERS_MOST]; // How many show each sampler.
} ShapeBatch;

typedef struct {
    Buffer queue;
    Buffer sizes;  // For each slot of the queue, how many pixels its shape may cover.
    Buffer tasks;  // The pieces of large shapes.
    Buffer copies; // Of meshes: see shaders/read_mesh.glsl.
    Buffer tally;
    Order order;
    Tiles tiles;
    Readback readback;
    // The rest is about the drawing that was last planned.
    ARRAY(ShapeBatch) batches;
    size_t queued;        // The batch that is in the queue.
    uint32_t most_pixels; // That one shape may try, to bound the cost.
    uint32_t most_tiled;  // The pixels of the largest sprite that is drawn by tiles, or 0.
    uint32_t most_tasks;  // In any batch.
    bool has_corners[3];  // Whether there are dots, lines and triangles.
} Shapes;

// The shapes of a batch that one dispatch takes: all the plain ones, the sprites of one picture, or
// some copies of one mesh.
typedef struct {
    const ShapeBatch *batch;
    Sort sort;
    uint32_t sampler; // Its number.
    const ParameterTexture *source;
    uint32_t list_start, first_copy, copies;
    uint64_t items; // How many invocations it takes.
} Group;

typedef void GroupWork(Shapes *shapes, const Drawing *drawing, const Group *group);

static inline uint32_t shapes_slots(const Shapes *shapes) {
    return (uint32_t)(shapes->sizes.size / sizeof(uint32_t));
}

static inline uint32_t shapes_task_pixels(const Look *look) {
    return MAX(look->width * look->height / 2048, 1024);
}

// Runs `draw` for every particle, and measures the shapes. It waits for the GPU.
bool shapes_plan(Shapes *shapes, const Drawing *drawing, Error *error);

// Puts the batch's shapes in the queue.
bool shapes_run_draw(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch, Error *error);
// Finds the sizes of the shapes that are in the queue, and adds them to the tally.
void shapes_measure(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch);
// Does the work for each group of each batch that was planned.
bool shapes_each_batch(Shapes *shapes, const Drawing *drawing, GroupWork *work, Error *error);

// What the sampler of that number holds. It is null if a stand-in's is no longer a parameter.
const ParameterTexture *shapes_source(const Drawing *drawing, uint32_t sampler);
Sort shapes_sort_of(const ParameterTexture *source);
// Compiles those that measure, draw and pick one sort of shape in the drawing's style.
bool shapes_require_kernels(const Drawing *drawing, Sort sort, Error *error);
// Each of these gives a kernel, to which the view and the group have been bound. The first kind
// serves every style, and the second only the drawing's.
Program *shapes_common_kernel(const Shapes *shapes, const Drawing *drawing, const Group *group,
                              const char *file);
Program *shapes_style_kernel(const Shapes *shapes, const Drawing *drawing, const Group *group,
                             const char *file);
// Draws those of a group's sprites that are left to tiles.
void shapes_draw_tiles(Shapes *shapes, const Drawing *drawing, const Group *group);
void shapes_put_in_order(Shapes *shapes, const Drawing *drawing, const Group *group,
                         ShapeList list);
