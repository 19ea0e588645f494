#include "parts/shapes/shapes.h"

#include <math.h>
#include <stdlib.h>

// As in shaders/shapes/.
enum {
    MOST_SHARDS = 32,
    SHARD_COUNT_WORDS = 32,
    QUEUE_HEADER = MOST_SHARDS * SHARD_COUNT_WORDS * 4,
    SLOT_SIZE = 64,
    TASK_SIZE = 8,
    SIZES = 124,
    SMALL = 96,
    TEAM = 32,
};

enum { MOST_SHAPES = 1 << 28 };

// How many times over the shapes may cover the picture, before the largest are drawn more cheaply.
static const double GLOW_LAYERS = 48, SOLID_LAYERS = 200;

static uint32_t slots(const Shapes *shapes) {
    return (uint32_t)(shapes->sizes.size / sizeof(uint32_t));
}

// MOTES_QUEUE_BYTES lowers it, so that tests can have batches with few shapes.
static size_t most_slots(const Shapes *shapes, const Device *device) {
    const char *lowered = getenv("MOTES_QUEUE_BYTES");
    size_t room = MAX(device_free_memory(device) / 4, MAX(shapes->queue.size, 64 << 20));
    size_t most = lowered ? strtoull(lowered, NULL, 10) : MIN(room, 1 << 30);
    return MAX(MIN(most, device->gpu->block_limit - QUEUE_HEADER) / SLOT_SIZE, MOST_SHARDS);
}

static bool resize_queue(Shapes *shapes, size_t count, Error *error) {
    if (buffer_resize(&shapes->queue, QUEUE_HEADER + count * SLOT_SIZE, error) &&
        buffer_resize(&shapes->sizes, count * sizeof(uint32_t), error))
        return true;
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
    Program *program = drawing->program(drawing, error);
    if (!program) return false;
    world_bind_part(drawing->world->particles, batch->part, program);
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
    drawing->describe(drawing, program);
    bind_queue(shapes, batch, program);
    program_buffer(program, "Sizes", &shapes->sizes);
    program_uint(program, "fullest", batch->fullest);
    return program;
}

static void measure(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch) {
    Program *program = kernel(shapes, drawing, batch, "shapes/measure");
    program_buffer(program, "Tally", &shapes->tally);
    program_uint(program, "solid", look_is_solid(drawing->look));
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
    bool solid = look_is_solid(look);
    double pixels = fmax((double)look->width * look->height, 1 << 16);
    double budget = pixels * (solid ? SOLID_LAYERS : GLOW_LAYERS), tasks = 0;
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

bool shapes_plan(Shapes *shapes, const Drawing *drawing, Error *error) {
    const Store *particles = drawing->world->particles;
    uint32_t tally[SIZES + 4] = {0};
    if (!kernels_require(&drawing->world->device->kernels, (KernelSet){"shapes"}, error) ||
        (!shapes->queue.name && !resize_queue(shapes, MOST_SHARDS, error)))
        return false;
    buffer_resize_small(&shapes->tally, sizeof tally);
    buffer_write(&shapes->tally, 0, sizeof tally, tally);
    shapes->batches.count = 0;
    uint64_t total = 0;
    for (size_t part = 0; part < particles->parts.count; part++) {
        uint32_t count = store_part_count(particles, part);
        for (ShapeBatch batch = {part, 0, count}; batch.first < count; batch.first += batch.count) {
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
    return shapes->tasks.size >= size || buffer_resize(&shapes->tasks, 2 * size, error);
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
        if (count > 1) glFlush(); // The kernel resets a card whose one job takes seconds.
    }
    return true;
}

static void draw_batch(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch) {
    if (shapes->most_tasks) buffer_write(&shapes->tasks, 0, sizeof(uint32_t), &(uint32_t){0});
    Program *program = kernel(shapes, drawing, batch,
                              look_is_solid(drawing->look) ? "shapes/solid" : "shapes/glow");
    program_buffer(program, "Tasks", &shapes->tasks);
    program_uint(program, "task_room", shapes->most_tasks);
    program_uint(program, "task_pixels", task_pixels(drawing->look));
    program_uint(program, "most_pixels", shapes->most_pixels);
    program_uint(program, "in_teams", false);
    program_run(program, (uint64_t)batch->shards * batch->fullest);
    program_uint(program, "in_teams", true);
    program_run(program, (uint64_t)shapes->most_tasks * TEAM);
}

bool shapes_draw(Shapes *shapes, const Drawing *drawing, Error *error) {
    return each_batch(shapes, drawing, draw_batch, error);
}

static void draw_batch_with_gl(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch) {
    static const GLenum modes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    Program *program = kernel(shapes, drawing, batch, "shapes/hardware");
    program_dispatch(program, 0); // Only binds it and its buffers.
    for (uint32_t corners = 1; corners <= 3; corners++) {
        if (!shapes->has_corners[corners - 1]) continue;
        program_uint(program, "corners", corners);
        glDrawArrays(modes[corners - 1], 0, (GLsizei)(corners * batch->shards * batch->fullest));
    }
    program_barrier();
}

bool shapes_draw_with_gl(Shapes *shapes, const Drawing *drawing, Error *error) {
    return each_batch(shapes, drawing, draw_batch_with_gl, error);
}

static void pick_batch(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch) {
    program_run(kernel(shapes, drawing, batch, "shapes/pick"),
                (uint64_t)batch->shards * batch->fullest);
}

bool shapes_pick(Shapes *shapes, const Drawing *drawing, Error *error) {
    return each_batch(shapes, drawing, pick_batch, error);
}

void shapes_free(Shapes *shapes) {
    Buffer *buffers[] = {&shapes->queue, &shapes->sizes, &shapes->tasks, &shapes->tally};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
    readback_destroy(&shapes->readback);
    array_free(&shapes->batches);
    *shapes = (Shapes){0};
}
