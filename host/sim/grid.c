#include "sim/grid.h"

#include <math.h>

// As in shaders/grid/.
enum { BLOCK_CELLS = 4096, STRAY_CELLS = 1024 };
enum { CELLS_PER_PARTICLE = 4, MOST_CELLS_ON_AXIS = 4096, THINNEST = 4 };

static size_t copy_size(const Layout *layout) {
    return (layout->words / 8 + 1) * 8 * sizeof(Word);
}

size_t grid_bytes(const Layout *layout, uint32_t count, bool sorts) {
    return count *
           (copy_size(layout) + (sorts ? (2 + 1 + 2 * CELLS_PER_PARTICLE) * sizeof(Word) : 0));
}

uint32_t grid_ceiling(const Gpu *gpu, const Layout *layout) {
    return (uint32_t)(gpu->block_limit / copy_size(layout) / 256 * 256);
}

bool grid_create(Grid *grid, const Layout *layout, uint32_t count, bool sorts, Error *error) {
    *grid = (Grid){0};
    size_t plane = count * sizeof(Word);
    return buffer_resize(&grid->before, count * copy_size(layout), error) &&
           (!sorts || (buffer_resize(&grid->tickets, 2 * plane, error) &&
                       buffer_resize(&grid->members, plane, error)));
}

void grid_free(Grid *grid) {
    Buffer *buffers[] = {&grid->before, &grid->tickets, &grid->members,
                         &grid->counts, &grid->starts,  &grid->blocks};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
}

GridShape grid_shape(const Gpu *gpu, uint32_t count, double radius, const double box[3],
                     bool wraps) {
    GridShape shape = {.radius = (float)fmin(fmax(radius, 0), 1e18), .wraps = wraps};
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
        // Round so short an axis a sphere could meet a cell twice, so the grid ignores it.
        shape.extent[c] = wraps && cells[c] < 3 ? 0 : shape.box_size[c];
        if (shape.extent[c] == 0) cells[c] = 1;
    }
    if (gpu->fast && shape.extent[0] > 0)
        cells[0] *= CLAMP(floor(0.5 * most / (cells[0] * cells[1] * cells[2])), 1, THINNEST);
    for (int c = 0; c < 3; c++) shape.cells[c] = (uint32_t)cells[c];
    return shape;
}

static uint32_t cell_count(const GridShape *shape) {
    return shape->cells[0] * shape->cells[1] * shape->cells[2];
}

static void give_shape(const GridShape *shape, Program *program) {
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

static Program *prepare(const Grid *grid, const Store *store, const char *name) {
    Program *program = kernels_get(store->tools->kernels, name);
    buffer_bind(&store->parts.items[0], BIND_STORE);
    program_uint(program, "count", store->count);
    program_uint(program, "words", store->layout.words);
    program_uint(program, "stored_words", store->stored_words);
    if (grid->shape.cells[0]) give_shape(&grid->shape, program);
    return program;
}

static void place(Grid *grid, Store *store, bool sorting, bool map, uint32_t fullest) {
    Program *program = prepare(grid, store, "grid/place");
    buffer_bind(&grid->before, BIND_BEFORE);
    buffer_bind(&store->slots, BIND_SLOTS);
    program_uint(program, "sorting", sorting);
    program_uint(program, "mapping", map);
    program_uint(program, "fullest", fullest);
    program_run(program, store->count);
}

static bool reserve_cells(Grid *grid, size_t blocks, Error *error) {
    size_t size = blocks * BLOCK_CELLS * sizeof(Word);
    if (grid->counts.size >= size && grid->starts.size >= size) return true;
    buffer_resize_small(&grid->blocks, blocks * sizeof(Word));
    if (!buffer_resize(&grid->counts, size, error)) return false;
    buffer_clear(&grid->counts);
    return buffer_resize(&grid->starts, size, error);
}

bool grid_sort(Grid *grid, Store *store, GridShape shape, bool map, uint32_t fullest,
               Error *error) {
    size_t blocks = DIVIDE_UP(cell_count(&shape) + STRAY_CELLS + 2, BLOCK_CELLS);
    if (!reserve_cells(grid, blocks, error)) return false;
    grid->shape = shape;
    buffer_bind(&grid->starts, BIND_STARTS);
    buffer_bind(&grid->blocks, BIND_BLOCKS);
    buffer_bind(&grid->tickets, BIND_WORK);
    buffer_bind(&grid->counts, BIND_MORE_WORK);
    program_run(prepare(grid, store, "grid/count"), store->count);
    program_run(kernels_get(store->tools->kernels, "grid/sum"), 256 * blocks);
    program_run(kernels_get(store->tools->kernels, "grid/scan"), 256 * blocks);
    buffer_bind(&grid->members, BIND_MORE_WORK);
    program_run(prepare(grid, store, "grid/scatter"), store->count);
    place(grid, store, true, map, fullest);
    store->shuffled = true;
    store->slots_fresh = map;
    return true;
}

void grid_copy(Grid *grid, Store *store) {
    place(grid, store, false, false, 0);
}

void grid_bind(const Grid *grid, Program *program) {
    buffer_bind(&grid->before, BIND_BEFORE);
    buffer_bind(&grid->starts, BIND_STARTS);
    if (!grid->shape.cells[0]) return;
    give_shape(&grid->shape, program);
    program_float(program, "motes_radius2", grid->shape.radius * grid->shape.radius);
    program_float(program, "motes_reach", grid->shape.reach);
}
