// The dots, lines and triangles of a behaviour's `draw`. Its program puts them in a queue, in world
// units, and the kernels in shaders/ measure and draw them. If they do not all fit in the queue,
// the particles are taken in batches.
#include "render/dots.h"

#include <math.h>

extern const Drawer shapes_drawer;

// The layout of the queue, which shaders/queue.glsl describes, and of a task.
enum {
    MOST_SHARDS = 32,
    SHARD_COUNT_WORDS = 32,
    QUEUE_HEADER = MOST_SHARDS * SHARD_COUNT_WORDS * 4,
    SLOT_SIZE = 64,
    TASK_SIZE = 8,
};

enum {
    SIZES = 124, // The classes of size that the tally counts, four to an octave.
    SMALL = 96,  // A shape with no more pixels than this is drawn by one invocation,
    TEAM = 32,   // and a piece of any other by so many.
};
static const Define defines[] = {DEFINE(SIZES), DEFINE(SMALL), DEFINE(TEAM), {0}};

enum { MOST_SHAPES = 1 << 28 };

// How many times over the shapes may cover the picture, before the largest are drawn more cheaply.
static const double GLOW_COVERS = 48, COVERS = 200;
// With more particles than this, lines and triangles dim in step with dots. A pixel of one then has
// the light of a whole dot in a picture 1080 high, and is as bright in a picture of any size.
static const double FULL_SURFACE_COUNT = GLOW_TOTAL_LIGHT * 1080 * 1080;

// Particles whose shapes fit in the queue together.
typedef struct {
    size_t section; // Of the store.
    uint32_t first, count;
    uint32_t shards;  // The queue is in so many equal shards for this batch.
    uint32_t fullest; // The most shapes in any of them.
} ShapeBatch;

typedef struct {
    Buffer queue;
    Buffer sizes; // For each slot of the queue, how many pixels its shape may cover.
    Buffer tasks; // The pieces of large shapes.
    Buffer tally;
    Readback readback;
    // The rest is about the drawing that was last planned.
    ARRAY(ShapeBatch) batches;
    size_t queued;        // The batch that is in the queue.
    uint32_t most_pixels; // That one shape may try, to bound the cost.
    uint32_t most_tasks;  // In any batch.
    bool has_corners[3];  // Whether there are dots, lines and triangles.
} Shapes;

static uint32_t slots(const Shapes *shapes) {
    return (uint32_t)(shapes->sizes.size / sizeof(uint32_t));
}

// The limit that MOTES_QUEUE_BYTES sets, so that tests can have batches with few shapes, or 0.
static size_t test_queue_bytes(void) {
    static size_t bytes = SIZE_MAX;
    if (bytes == SIZE_MAX) {
        const char *text = getenv("MOTES_QUEUE_BYTES");
        bytes = text ? MAX(strtoull(text, NULL, 10), 1) : 0;
    }
    return bytes;
}

static size_t most_slots(const Shapes *shapes, const Device *device) {
    size_t room = MAX(device_free_memory(device) / 4, MAX(shapes->queue.size, 64 << 20));
    size_t most = test_queue_bytes() ? test_queue_bytes() : MIN(room, 1 << 30);
    return MAX(MIN(most, device->gpu->block_limit - QUEUE_HEADER) / SLOT_SIZE, MOST_SHARDS);
}

static bool resize_queue(Shapes *shapes, size_t count, Error *error) {
    bool ok = buffer_resize(&shapes->queue, QUEUE_HEADER + count * SLOT_SIZE, error);
    if (ok) ok = buffer_resize(&shapes->sizes, count * sizeof(uint32_t), error);
    if (ok) return true;
    buffer_destroy(&shapes->queue);
    buffer_destroy(&shapes->sizes);
    return false;
}

static void bind_queue(const Shapes *shapes, const ShapeBatch *batch, Program *program) {
    program_buffer(program, "motes_Queue", &shapes->queue);
    program_uint(program, "motes_shards", batch->shards);
    program_uint(program, "motes_shard_room", slots(shapes) / batch->shards);
}

static bool run_draw(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch,
                     Error *error) {
    static const uint32_t zeros[QUEUE_HEADER / sizeof(uint32_t)];
    buffer_write(&shapes->queue, 0, sizeof zeros, zeros);
    Program *program = drawing_program(drawing, error);
    if (!program) return false;
    world_bind_section(drawing->moment->particles, batch->section, program);
    bind_queue(shapes, batch, program);
    program_uint(program, "motes_shard_limit", MOST_SHAPES / batch->shards);
    program_uint(program, "motes_batch_first", batch->first);
    program_uint(program, "motes_batch_count", batch->count);
    program_run(program, batch->count);
    return true;
}

static Program *kernel(const Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch,
                       const char *name) {
    Program *program = kernels_get(&drawing->world->device->kernels, name);
    drawing_bind(drawing, program);
    bind_queue(shapes, batch, program);
    program_buffer(program, "Sizes", &shapes->sizes);
    program_uint(program, "fullest", batch->fullest);
    return program;
}

static void measure(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch) {
    Program *program = kernel(shapes, drawing, batch, "shapes/measure");
    program_buffer(program, "Tally", &shapes->tally);
    program_uint(program, "solid", drawing->style->has_depth);
    program_run(program, (uint64_t)batch->shards * batch->fullest);
}

// Queues as many of the batch's particles as will fit, and sets its count to that.
static bool fill_queue(Shapes *shapes, const Drawing *drawing, ShapeBatch *batch, uint64_t *total,
                       Error *error) {
    for (;;) {
        uint32_t counts[MOST_SHARDS][SHARD_COUNT_WORDS];
        batch->shards = batch->count >= 1 << 15 ? MOST_SHARDS : 1;
        if (!run_draw(shapes, drawing, batch, error)) return false;
        readback_now(&shapes->readback, &shapes->queue, sizeof counts, counts);
        uint64_t sum = *total;
        batch->fullest = 0;
        for (size_t shard = 0; shard < batch->shards; shard++) {
            batch->fullest = MAX(batch->fullest, counts[shard][0]);
            sum += counts[shard][0];
        }
        size_t need = (size_t)batch->fullest * batch->shards;
        if (MAX(need, sum) >= MOST_SHAPES)
            return fail(error, "`draw` makes too many shapes: a picture may have %d million",
                        MOST_SHAPES / 1000000);
        if (need <= slots(shapes)) {
            *total = sum;
            return true;
        }
        size_t most = most_slots(shapes, drawing->world->device);
        if (need > most && batch->count == 1)
            return fail(error, "`draw` makes %zu shapes for one particle, and the limit is %zu",
                        need, most);
        if (need > most) batch->count = (uint32_t)MAX(batch->count * most / need * 7 / 8, 1);
        if (!resize_queue(shapes, MAX(MIN(need + need / 4, most), slots(shapes)), error))
            return false;
    }
}

// The most pixels that a shape counted in that place of the tally has.
static double size_limit(int place) {
    return ceil(ldexp(1.25 + 0.25 * (place % 4), place / 4)) - 1;
}

static double cost_with_limit(const uint32_t *tally, double most_pixels) {
    double cost = 0;
    for (int place = 0; place < SIZES; place++)
        cost += tally[place] * fmin(size_limit(place), most_pixels);
    return cost;
}

static uint32_t task_pixels(const Look *look) {
    return MAX(look->width * look->height / 2048, 1024);
}

// Finds the largest limit for one shape that keeps the whole picture within its budget.
static void bound_cost(Shapes *shapes, const Look *look, const uint32_t *tally) {
    bool solid = look_has_depth(look);
    double pixels = fmax((double)look->width * look->height, 1 << 16);
    double budget = pixels * (solid || look_style(look)->is_translucent ? COVERS : GLOW_COVERS),
           tasks = 0;
    uint32_t most = 0;
    for (uint32_t bit = 1 << 29; bit; bit >>= 1)
        if (cost_with_limit(tally, most | bit) <= budget) most |= bit;
    shapes->most_pixels = MAX(most, solid ? 36 : 4);
    for (int place = 0; place < SIZES; place++) {
        double size = fmin(size_limit(place), shapes->most_pixels);
        if (size > SMALL) tasks += tally[place] * ceil(size / task_pixels(look));
    }
    // A batch has a task for each large shape, and at most one more for each task's worth of
    // budget.
    shapes->most_tasks = (uint32_t)fmin(tasks, slots(shapes) + budget / task_pixels(look));
}

// Runs `draw` for every particle, and measures the shapes. It waits for the GPU.
static bool plan(Shapes *shapes, const Drawing *drawing, Error *error) {
    const Store *particles = drawing->world->particles;
    uint32_t tally[SIZES + 4] = {0};
    if (!shapes->queue.name && !resize_queue(shapes, MOST_SHARDS, error)) return false;
    buffer_resize_small(&shapes->tally, sizeof tally);
    buffer_write(&shapes->tally, 0, sizeof tally, tally);
    shapes->batches.count = 0;
    uint64_t total = 0;
    for (size_t section = 0; section < particles->sections.count; section++) {
        uint32_t count = store_section_rows(particles, section);
        for (ShapeBatch batch = {section, 0, count}; batch.first < count;
             batch.first += batch.count) {
            // Twice as many as last fitted, in case those were the busiest.
            batch.count = (uint32_t)MIN(2 * (uint64_t)batch.count, count - batch.first);
            if (!fill_queue(shapes, drawing, &batch, &total, error)) return false;
            shapes->queued = batch.fullest ? shapes->batches.count : SIZE_MAX;
            if (!batch.fullest) continue;
            measure(shapes, drawing, &batch);
            array_push(&shapes->batches, batch);
        }
    }
    readback_now(&shapes->readback, &shapes->tally, sizeof tally, tally);
    shapes->has_corners[0] = tally[SIZES];
    shapes->has_corners[1] = tally[SIZES + 1];
    shapes->has_corners[2] = tally[SIZES + 2] || tally[SIZES + 3];
    bound_cost(shapes, drawing->look, tally);
    size_t size = ((size_t)shapes->most_tasks + 1) * TASK_SIZE;
    if (shapes->tasks.size >= size) return true;
    return buffer_resize(&shapes->tasks, 2 * size, error);
}

typedef void BatchWork(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch);

// Starts with the batch that is in the queue, so that a picture of one batch runs `draw` once.
static bool each_batch(Shapes *shapes, const Drawing *drawing, BatchWork *work, Error *error) {
    size_t count = shapes->batches.count, start = shapes->queued < count ? shapes->queued : 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = (start + i) % count;
        const ShapeBatch *batch = &shapes->batches.items[index];
        if (index != shapes->queued) {
            if (!run_draw(shapes, drawing, batch, error)) return false;
            measure(shapes, drawing, batch);
            shapes->queued = index;
        }
        work(shapes, drawing, batch);
        if (count > 1) glFlush(); // The driver resets a card whose one job takes seconds.
    }
    return true;
}

// The light of a pixel that a white line or triangle covers.
static double surface_light(const Drawing *drawing) {
    return fmin(FULL_SURFACE_COUNT / drawing->world->particles->count, 1);
}

static void draw_batch(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch) {
    if (shapes->most_tasks) buffer_write(&shapes->tasks, 0, sizeof(uint32_t), &(uint32_t){0});
    Program *program = kernel(shapes, drawing, batch,
                              drawing->style->has_depth        ? "shapes/solid/draw"
                              : drawing->style->is_translucent ? "shapes/soft/draw"
                                                               : "shapes/glow/draw");
    program_float(program, "motes_surface_gain",
                  (float)(surface_light(drawing) / glow_step_light(drawing)));
    program_buffer(program, "Tasks", &shapes->tasks);
    program_uint(program, "task_room", shapes->most_tasks);
    program_uint(program, "task_pixels", task_pixels(drawing->look));
    program_uint(program, "most_pixels", shapes->most_pixels);
    program_uint(program, "in_teams", false);
    program_run(program, (uint64_t)batch->shards * batch->fullest);
    program_uint(program, "in_teams", true);
    program_run(program, (uint64_t)shapes->most_tasks * TEAM);
}

static void draw_batch_with_gl(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch) {
    static const GLenum modes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    Program *program = kernel(shapes, drawing, batch, "shapes/gl/primitives");
    program_float(program, "surface_gain", (float)surface_light(drawing));
    program_use(program);
    for (uint32_t corners = 1; corners <= 3; corners++) {
        if (!shapes->has_corners[corners - 1]) continue;
        program_uint(program, "corners", corners);
        glDrawArrays(modes[corners - 1], 0, (GLsizei)(corners * batch->shards * batch->fullest));
    }
    program_barrier();
}

static void pick_batch(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch) {
    program_run(kernel(shapes, drawing, batch, "shapes/pick"),
                (uint64_t)batch->shards * batch->fullest);
}

// One pass over the shapes that were planned: against the pointer; into the frame; or into the
// bound framebuffer as GL's own primitives.
static bool draw_shapes(const Drawing *drawing, Error *error) {
    Shapes *shapes = drawer_state(drawing->states, &shapes_drawer);
    if (drawing->picks) return each_batch(shapes, drawing, pick_batch, error);
    if (drawing->style->frame_words) return each_batch(shapes, drawing, draw_batch, error);
    return each_batch(shapes, drawing, draw_batch_with_gl, error);
}

static void free_shapes(void *state) {
    Shapes *shapes = state;
    Buffer *buffers[] = {&shapes->queue, &shapes->sizes, &shapes->tasks, &shapes->tally};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
    readback_destroy(&shapes->readback);
    array_free(&shapes->batches);
    *shapes = (Shapes){0};
}

// The folders that serve another part's style are compiled only when that style is chosen.
static bool require_kernels(const Drawing *drawing, Error *error) {
    Kernels *kernels = &drawing->world->device->kernels;
    if (!kernels_require(kernels, (KernelSet){"shapes", defines}, error)) return false;
    if (drawing->style->has_depth)
        return kernels_require(kernels, (KernelSet){"shapes/solid", defines}, error);
    if (drawing->style->is_translucent)
        return kernels_require(kernels, (KernelSet){"shapes/soft", defines}, error);
    if (!drawing->style->frame_words)
        return kernels_require(kernels, (KernelSet){"shapes/gl"}, error);
    return kernels_require(kernels, (KernelSet){"shapes/glow", defines}, error);
}

static bool prepare_drawing(Drawing *drawing, Error *error) {
    Shapes *shapes = drawer_state(drawing->states, &shapes_drawer);
    if (!drawing->shader->outline.custom_draw) {
        if (shapes->queue.name) free_shapes(shapes);
        return true;
    }
    drawing->draw_particles = draw_shapes;
    if (!require_kernels(drawing, error)) return false;
    return plan(shapes, drawing, error);
}

const Drawer shapes_drawer = {
    .state_size = sizeof(Shapes),
    .free_state = free_shapes,
    .prepare_drawing = prepare_drawing,
};
