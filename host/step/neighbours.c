#include "step/neighbours.h"

#include "state/living.h"

#include <math.h>

// As in shaders/neighbours/.
enum { BLOCK_CELLS = 4096, STRAY_CELLS = 1024 };
// Along x, a cell may be as little as 1 / THINNEST of the radius wide.
enum { CELLS_PER_PARTICLE = 4, MOST_CELLS_ON_AXIS = 4096, THINNEST = 4 };

// Of one particle and its id in the copy, which holds words in eights.
static size_t copy_size(const Store *particles) {
    return (particles->layout.words / 8 + 1) * 8 * sizeof(Word);
}

size_t neighbours_bytes(const Store *particles) {
    size_t sort_words = particles->with_ids ? 2 + 1 + 2 * CELLS_PER_PARTICLE : 0;
    return particles->count * (copy_size(particles) + sort_words * sizeof(Word));
}

uint32_t neighbours_limit(const Store *particles) {
    return (uint32_t)(particles->device->gpu->block_limit / copy_size(particles) / 256 * 256);
}

Neighbours *neighbours_create(const Store *particles, Error *error) {
    if (!kernels_require(&particles->device->kernels, "neighbours", error)) return NULL;
    Neighbours *neighbours = memory_copy(&(Neighbours){.references = 1}, sizeof *neighbours);
    size_t plane = particles->count * sizeof(Word);
    if (buffer_resize(&neighbours->copy, particles->count * copy_size(particles), error) &&
        (!particles->with_ids || (buffer_resize(&neighbours->tickets, 2 * plane, error) &&
                                  buffer_resize(&neighbours->members, plane, error))))
        return neighbours;
    neighbours_release(neighbours);
    return NULL;
}

Neighbours *neighbours_share(Neighbours *neighbours) {
    neighbours->references++;
    return neighbours;
}

void neighbours_release(Neighbours *neighbours) {
    if (!neighbours || --neighbours->references) return;
    Buffer *buffers[] = {&neighbours->copy,   &neighbours->tickets, &neighbours->members,
                         &neighbours->counts, &neighbours->starts,  &neighbours->blocks};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
    free(neighbours);
}

CellShape neighbours_shape(const Gpu *gpu, uint32_t count, double radius, const double box[3],
                           bool wraps) {
    CellShape shape = {.radius = (float)fmin(fmax(radius, 0), 1e18), .wraps = wraps};
    double largest = 0, cells[3];
    for (int c = 0; c < 3; c++) {
        shape.box_size[c] = (float)fmin(fmax(2 * fabs(box[c]), 1e-18), 1e18);
        largest = fmax(largest, shape.box_size[c]);
    }
    shape.reach = (float)(1.001 * shape.radius + 4e-6 * largest);
    for (int c = 0; c < 3; c++)
        cells[c] = CLAMP(floorf(shape.box_size[c] / shape.reach), 1, MOST_CELLS_ON_AXIS);
    // Empty cells cost time too, so a tiny radius gets cells that are larger than it needs.
    double most = fmin((double)CELLS_PER_PARTICLE * count + 2048, (double)gpu->block_limit / 16);
    while (cells[0] * cells[1] * cells[2] > most)
        for (int c = 0; c < 3; c++) cells[c] = fmax(floor(0.95 * cells[c]), 1);
    for (int c = 0; c < 3; c++) {
        // Round so short an axis a sphere could meet a cell twice, so the search ignores it.
        shape.extent[c] = wraps && cells[c] < 3 ? 0 : shape.box_size[c];
        if (shape.extent[c] == 0) cells[c] = 1;
    }
    if (gpu->fast && shape.extent[0] > 0)
        cells[0] *= CLAMP(floor(0.5 * most / (cells[0] * cells[1] * cells[2])), 1, THINNEST);
    for (int c = 0; c < 3; c++) shape.cells[c] = (uint32_t)cells[c];
    return shape;
}

static uint32_t cell_count(const CellShape *shape) {
    return shape->cells[0] * shape->cells[1] * shape->cells[2];
}

static void give_shape(const CellShape *shape, Program *program) {
    float cells[3], periodic[3], cell_size[3], cells_per_unit[3], boxes_per_unit[3];
    for (int c = 0; c < 3; c++) {
        cells[c] = (float)shape->cells[c];
        periodic[c] = (float)(shape->wraps && shape->extent[c] > 0);
        cell_size[c] = shape->extent[c] / cells[c];
        cells_per_unit[c] = shape->extent[c] > 0 ? cells[c] / shape->extent[c] : 0;
        boxes_per_unit[c] = 1 / shape->box_size[c];
    }
    program_uint(program, "motes_row_cells", shape->cells[0]);
    program_uint(program, "motes_all_cells", cell_count(shape));
    program_floats(program, "motes_cells", 3, cells);
    program_floats(program, "motes_periodic", 3, periodic);
    program_floats(program, "motes_cell_size", 3, cell_size);
    program_floats(program, "motes_cells_per_unit", 3, cells_per_unit);
    program_floats(program, "motes_box_size", 3, shape->box_size);
    program_floats(program, "motes_boxes_per_unit", 3, boxes_per_unit);
    program_floats(program, "motes_extent", 3, shape->extent);
    program_uint(program, "motes_wraps", shape->wraps);
}

// One of the programs in shaders/neighbours/, with all that any of them needs.
static Program *prepare(const Neighbours *neighbours, const Store *store, const char *name) {
    Program *program = kernels_get(&store->device->kernels, name);
    program_buffer(program, "Store", &store->parts.items[0]);
    program_buffer(program, "Slots", &store->slots);
    program_buffer(program, "Copy", &neighbours->copy);
    program_buffer(program, "Tickets", &neighbours->tickets);
    program_buffer(program, "Members", &neighbours->members);
    program_buffer(program, "Counts", &neighbours->counts);
    program_buffer(program, "Starts", &neighbours->starts);
    program_buffer(program, "Blocks", &neighbours->blocks);
    program_uint(program, "count", store->count);
    program_uint(program, "words", store->layout.words);
    program_uint(program, "stored_words", store->layout.words + store->with_ids);
    return program;
}

static void place(Neighbours *neighbours, Store *store, bool sorting, bool find_slots,
                  uint32_t fullest) {
    Program *program = prepare(neighbours, store, "neighbours/place");
    program_uint(program, "motes_all_cells", cell_count(&neighbours->shape));
    program_uint(program, "sorting", sorting);
    program_uint(program, "mapping", find_slots);
    program_uint(program, "fullest", fullest);
    program_dispatch(program, store->count);
}

static bool reserve_cells(Neighbours *neighbours, const Device *device, size_t blocks,
                          Error *error) {
    size_t size = blocks * BLOCK_CELLS * sizeof(Word);
    if (neighbours->counts.size >= size && neighbours->starts.size >= size) return true;
    buffer_resize_small(&neighbours->blocks, blocks * sizeof(Word));
    if (!buffer_resize(&neighbours->counts, size, error)) return false;
    device_clear(device, &neighbours->counts, NULL);
    return buffer_resize(&neighbours->starts, size, error);
}

bool neighbours_sort(Neighbours *neighbours, Store *store, CellShape shape, bool find_slots,
                     uint32_t fullest, Error *error) {
    size_t blocks = DIVIDE_UP(cell_count(&shape) + STRAY_CELLS + 2, BLOCK_CELLS);
    if (!reserve_cells(neighbours, store->device, blocks, error)) return false;
    neighbours->shape = shape;
    Program *count = prepare(neighbours, store, "neighbours/count");
    give_shape(&shape, count);
    living_give(store, count);
    program_run(count, store->count);
    program_run(prepare(neighbours, store, "neighbours/sum"), 256 * blocks);
    program_run(prepare(neighbours, store, "neighbours/scan"), 256 * blocks);
    program_run(prepare(neighbours, store, "neighbours/scatter"), store->count);
    place(neighbours, store, true, find_slots, fullest);
    store->reordered = true;
    store->slots_fresh = find_slots;
    return true;
}

void neighbours_copy(Neighbours *neighbours, Store *store) {
    place(neighbours, store, false, false, 0);
}

void neighbours_give_cells(const Neighbours *neighbours, Program *program) {
    const CellShape *shape = &neighbours->shape;
    program_buffer(program, "motes_Starts", &neighbours->starts);
    give_shape(shape, program);
    program_float(program, "motes_radius2", shape->radius * shape->radius);
    program_float(program, "motes_reach", shape->reach);
}
