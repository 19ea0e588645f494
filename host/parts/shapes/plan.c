// Parts the particles into batches whose shapes fit in the queue, and bounds the cost of drawing
// them.
#include "base/environment.h"
#include "parts/shapes/room.h"
#include "parts/shapes/shapes.h"

#include <math.h>

enum { MOST_TRIANGLES = 2000000000 }; // Of meshes, in a picture.

// How many times over the shapes may cover the picture, before the largest are drawn more cheaply.
static const double GLOW_COVERS = 48, COVERS = 200;
// A pixel costs less by tiles, so they draw the whole of a sprite up to this many times the limit.
enum { TILES_GAIN = 4 };

// What shaders/measure.comp counts. All but `kinds` have a place for each class of size.
typedef struct {
    uint32_t shapes[SIZES], kinds[4];
    uint32_t sprites[SIZES], tiles[SIZES]; // That tiles could draw, and the tiles that those touch.
} Tally;

// MOTES_QUEUE_BYTES lowers it, so that tests can have batches with few shapes.
static size_t most_slots(const Shapes *shapes, const Device *device) {
    size_t room = MAX(device_free_memory(device) / 4, MAX(shapes->queue.size, 64 << 20));
    size_t most = (size_t)environment_number("MOTES_QUEUE_BYTES", (double)MIN(room, 1 << 30));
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

// Compiles and allocates what the batch's shapes need, and adds its meshes' triangles to the total.
static bool prepare_batch(Shapes *shapes, const Drawing *drawing, const ShapeBatch *batch,
                          uint64_t *triangles, Error *error) {
    if (batch->model_total < batch->total && !shapes_require_kernels(drawing, SORT_PLAIN, error))
        return false;
    size_t copies = 0;
    for (uint32_t sampler = 0; sampler < SAMPLERS_MOST; sampler++) {
        const ParameterTexture *source =
            batch->models[sampler] ? shapes_source(drawing, sampler) : NULL;
        if (!source) continue;
        if (!shapes_require_kernels(drawing, shapes_sort_of(source), error)) return false;
        if (shapes_sort_of(source) != SORT_MESHES) continue;
        if (source->triangles.is_too_large)
            return fail(error, "the mesh of `%s` has too many triangles for this GPU to draw",
                        sampler_numbers_find(&drawing->shader->outline, sampler)->name->text);
        copies += batch->models[sampler];
        *triangles += (uint64_t)batch->models[sampler] * source->triangles.count;
    }
    if (*triangles > MOST_TRIANGLES)
        return fail(
            error, "`draw` makes too many meshes: a picture may have %d million of their triangles",
            MOST_TRIANGLES / 1000000);
    if (!order_reserve(&shapes->order, &drawing->world->device->kernels, copies, error))
        return false;
    size_t size = (SAMPLERS_MOST + copies) * sizeof(uint32_t);
    return !copies || make_room(&shapes->copies, size, SIZE_MAX, error);
}

// Takes the batch's counts from the head of the queue. It waits for the GPU.
static void read_counts(Shapes *shapes, ShapeBatch *batch) {
    uint32_t counts[MOST_SHARDS][SHARD_COUNT_WORDS / 4][4];
    readback_now(&shapes->readback, &shapes->queue, sizeof counts, counts);
    *batch = (ShapeBatch){batch->section, batch->first, batch->count, batch->shards};
    for (size_t shard = 0; shard < batch->shards; shard++) {
        batch->fullest = MAX(batch->fullest, counts[shard][0][0]);
        batch->total += counts[shard][0][0];
        for (size_t sampler = 0; sampler < SAMPLERS_MOST; sampler++) {
            batch->models[sampler] += counts[shard][1 + sampler][0];
            batch->model_total += counts[shard][1 + sampler][0];
        }
    }
}

// Queues as many of the batch's particles as will fit, and sets its count to that.
static bool fill_queue(Shapes *shapes, const Drawing *drawing, ShapeBatch *batch, uint64_t *total,
                       Error *error) {
    for (;;) {
        batch->shards = batch->count >= 1 << 15 ? MOST_SHARDS : 1;
        if (!shapes_run_draw(shapes, drawing, batch, error)) return false;
        read_counts(shapes, batch);
        uint64_t sum = *total + batch->total;
        size_t need = (size_t)batch->fullest * batch->shards;
        if (MAX(need, sum) >= MOST_SHAPES)
            return fail(error, "`draw` makes too many shapes: a picture may have %d million",
                        MOST_SHAPES / 1000000);
        if (need <= shapes_slots(shapes)) {
            *total = sum;
            return true;
        }
        size_t most = most_slots(shapes, drawing->world->device);
        if (need > most && batch->count == 1)
            return fail(error, "`draw` makes %zu shapes for one particle, and the limit is %zu",
                        need, most);
        if (need > most) batch->count = (uint32_t)MAX(batch->count * most / need * 7 / 8, 1);
        if (!resize_queue(shapes, MAX(MIN(need + need / 4, most), shapes_slots(shapes)), error))
            return false;
    }
}

// The most pixels that a shape counted in that place of the tally has.
static double size_limit(int place) {
    return ceil(ldexp(1.25 + 0.25 * (place % 4), place / 4)) - 1;
}

static double cost_with_limit(const Tally *tally, double most_pixels) {
    double cost = 0;
    for (int place = 0; place < SIZES; place++)
        cost += tally->shapes[place] * fmin(size_limit(place), most_pixels);
    return cost;
}

// The most that tiles can take, from the smallest sprites up.
static TileLoad choose_tiled(const Drawing *drawing, const Tally *tally, uint64_t total,
                             uint32_t most_pixels) {
    TileLoad load = {.shapes = total};
    for (int place = 0; place < SIZES; place++) {
        if (!tally->sprites[place]) continue;
        TileLoad more = {load.shapes, load.sprites + tally->sprites[place],
                         load.entries + tally->tiles[place], size_limit(place)};
        if (more.largest > (double)TILES_GAIN * most_pixels || !tiles_can_take(drawing, more))
            break;
        load = more;
    }
    return load;
}

// Finds the largest limit for one shape that keeps the whole picture within its budget, and returns
// what is left to tiles.
static TileLoad bound_cost(Shapes *shapes, const Drawing *drawing, const Tally *tally,
                           uint64_t total) {
    const Look *look = drawing->look;
    bool solid = look_has_depth(look);
    double pixels = fmax((double)look->width * look->height, 1 << 16);
    double budget = pixels * (solid || look_style(look)->is_translucent ? COVERS : GLOW_COVERS),
           tasks = 0;
    uint32_t most = 0;
    for (uint32_t bit = 1 << 29; bit; bit >>= 1)
        if (cost_with_limit(tally, most | bit) <= budget) most |= bit;
    shapes->most_pixels = MAX(most, solid ? 36 : 4);
    TileLoad load = choose_tiled(drawing, tally, total, shapes->most_pixels);
    shapes->most_tiled = (uint32_t)load.largest;
    for (int place = 0; place < SIZES; place++) {
        double size = fmin(size_limit(place), shapes->most_pixels);
        uint32_t tiled = size_limit(place) <= shapes->most_tiled ? tally->sprites[place] : 0;
        if (size > SMALL)
            tasks += (tally->shapes[place] - tiled) * ceil(size / shapes_task_pixels(look));
    }
    // A mesh's triangles are measured again as they are drawn, by code that may round another way.
    if (shapes->copies.name) tasks += tasks / 16 + 64;
    // A dispatch has a task for each large shape, and at most one more for each task's worth of
    // budget. A large triangle of a mesh takes up some of the budget itself.
    double large = shapes_slots(shapes) + (shapes->copies.name ? budget / SMALL : 0);
    shapes->most_tasks = (uint32_t)fmin(tasks, large + budget / shapes_task_pixels(look));
    return load;
}

bool shapes_plan(Shapes *shapes, const Drawing *drawing, Error *error) {
    const Store *particles = drawing->world->particles;
    Tally tally = {0};
    if (!shapes->queue.name && !resize_queue(shapes, MOST_SHARDS, error)) return false;
    buffer_resize_small(&shapes->tally, sizeof tally);
    buffer_write(&shapes->tally, 0, sizeof tally, &tally);
    shapes->batches.count = 0;
    uint64_t total = 0, triangles = 0;
    for (size_t section = 0; section < particles->sections.count; section++) {
        uint32_t count = store_section_rows(particles, section);
        for (ShapeBatch batch = {section, 0, count}; batch.first < count;
             batch.first += batch.count) {
            // Twice as many as last fitted, in case those were the busiest.
            batch.count = (uint32_t)MIN(2 * (uint64_t)batch.count, count - batch.first);
            if (!fill_queue(shapes, drawing, &batch, &total, error)) return false;
            shapes->queued = batch.fullest ? shapes->batches.count : SIZE_MAX;
            if (!batch.fullest) continue;
            if (!prepare_batch(shapes, drawing, &batch, &triangles, error)) return false;
            shapes_measure(shapes, drawing, &batch);
            array_push(&shapes->batches, batch);
        }
    }
    readback_now(&shapes->readback, &shapes->tally, sizeof tally, &tally);
    shapes->has_corners[0] = tally.kinds[0];
    shapes->has_corners[1] = tally.kinds[1];
    shapes->has_corners[2] = tally.kinds[2] || tally.kinds[3];
    TileLoad load = bound_cost(shapes, drawing, &tally, total);
    if (shapes->most_tiled && !tiles_reserve(&shapes->tiles, drawing, load, error)) return false;
    if (!order_reserve(&shapes->order, &drawing->world->device->kernels, shapes->most_tasks, error))
        return false;
    size_t size = ((size_t)shapes->most_tasks + 1) * TASK_SIZE;
    if (shapes->tasks.size >= size) return true;
    return buffer_resize(&shapes->tasks, 2 * size, error);
}
