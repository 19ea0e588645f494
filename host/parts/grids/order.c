#include "parts/grids/order.h"

#include "parts/grids/code.h"
#include "step/world.h"

enum { FEWEST_PARTICLES = 4096, STEPS_BETWEEN_SORTS = 32, MOST_BINS = 1 << 21 };

bool grid_order_is_wanted(const Shader *shader, const Store *particles) {
    return grid_code_leading_grid(shader) && particles->count >= FEWEST_PARTICLES;
}

// Bins are thin along x and follow each other that way, so that any run of particles lies in a
// short piece of one strip or column.
static uint32_t bind_bins(const Grid *grid, uint32_t count, Program *program) {
    const uint32_t *size = grid->shape.size;
    uint32_t side[3] = {size[2] > 1 ? 1 : 4, size[2] > 1 ? 4 : 8, 4}, total = 0;
    int32_t bins[3];
    float boxes_per_unit[3], bins_per_box[3];
    for (int turn = 0; !total || total > MIN(count, MOST_BINS); turn++) {
        if (turn) side[(turn - 1) % 3] *= 2;
        for (int axis = 0; axis < 3; axis++)
            bins[axis] = (int32_t)DIVIDE_UP(size[axis], side[axis]);
        total = (uint32_t)(bins[0] * bins[1] * bins[2]);
    }
    for (int axis = 0; axis < 3; axis++) {
        boxes_per_unit[axis] = size[axis] > 1 ? 0.5F / grid->shape.box[axis] : 0;
        bins_per_box[axis] = (float)size[axis] / (float)side[axis];
    }
    program_ints(program, "bins", 3, bins);
    program_floats(program, "boxes_per_unit", 3, boxes_per_unit);
    program_floats(program, "bins_per_box", 3, bins_per_box);
    program_uint(program, "wraps", grid->spec->wrap);
    return total;
}

static bool reserve(GridOrder *order, const Store *particles, size_t blocks) {
    if (order->sources.name) return true;
    size_t last = particles->sections.count - 1;
    size_t full_size = last ? particles->sections.items[0].size : 0;
    size_t last_size = particles->sections.items[last].size;
    size_t plane = store_section_rows(particles, 0) * sizeof(Word),
           bins = blocks * SCAN_BLOCK_CELLS * sizeof(Word);
    Error ignored = {0};
    buffer_resize_small(&order->blocks, blocks * sizeof(Word));
    if (full_size + last_size + 3 * plane + 2 * bins > device_free_memory(particles->device) / 2 ||
        !buffer_resize(&order->tickets, 2 * plane, &ignored) ||
        !buffer_resize(&order->sources, plane, &ignored) ||
        !buffer_resize(&order->counts, bins, &ignored) ||
        !buffer_resize(&order->starts, bins, &ignored) ||
        !buffer_resize(&order->spare_full, full_size, &ignored) ||
        !buffer_resize(&order->spare_last, last_size, &ignored)) {
        grid_order_free(order);
        return false;
    }
    device_zero(particles->device, &order->counts);
    return true;
}

static Buffer *spare_for(const World *world, size_t section) {
    GridOrder *order = grid_order_of(world);
    return section + 1 < world->particles->sections.count ? &order->spare_full : &order->spare_last;
}

static void run(const World *world, size_t section, const char *name, uint64_t invocations) {
    const GridOrder *order = grid_order_of(world);
    const Store *particles = world->particles;
    Program *program = kernels_get(&world->device->kernels, name);
    program_buffer(program, "Store", &particles->sections.items[section]);
    program_buffer(program, "Sorted", spare_for(world, section));
    program_buffer(program, "Tickets", &order->tickets);
    program_buffer(program, "Sources", &order->sources);
    program_buffer(program, "Counts", &order->counts);
    program_buffer(program, "Starts", &order->starts);
    program_buffer(program, "Blocks", &order->blocks);
    program_uint(program, "count", store_section_rows(particles, section));
    program_uint(program, "words", particles->layout.words + 1);
    program_run(program, invocations);
}

bool grid_order_update(World *world, Error *error) {
    GridOrder *order = grid_order_of(world);
    Store *particles = world->particles;
    Kernels *kernels = &world->device->kernels;
    if (!particles->with_ids || order->steps_to_wait-- > 0) return true;
    order->steps_to_wait = STEPS_BETWEEN_SORTS - 1;
    if (!kernels_require(kernels, (KernelSet){"grids/order"}, error) ||
        !neighbours_require_kernels(world->device, error))
        return false;
    const Grid *grid =
        &grids_of(world)->items[grid_code_leading_grid(world->behaviour->shader)->index];
    uint32_t bins = bind_bins(grid, store_section_rows(particles, 0),
                              kernels_get(kernels, "grids/order/count"));
    size_t blocks = DIVIDE_UP(bins, SCAN_BLOCK_CELLS);
    if (!reserve(order, particles, blocks)) return true;
    for (size_t section = 0; section < particles->sections.count; section++) {
        uint32_t rows = store_section_rows(particles, section);
        run(world, section, "grids/order/count", rows);
        run(world, section, "step/sum", 256 * blocks);
        run(world, section, "step/scan", 256 * blocks);
        run(world, section, "grids/order/scatter", rows);
        run(world, section, "grids/order/gather", rows);
        SWAP(*spare_for(world, section), particles->sections.items[section]);
    }
    particles->reordered = true;
    particles->slots_fresh = false;
    return true;
}

void grid_order_free(GridOrder *order) {
    Buffer *buffers[] = {&order->spare_full, &order->spare_last, &order->tickets, &order->sources,
                         &order->counts,     &order->starts,     &order->blocks};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
}
