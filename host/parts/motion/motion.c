#include "parts/motion/motion.h"

static void run_on_parts(const Motion *motion, const World *world, Program *kernel) {
    const Store *store = world->particles;
    for (size_t part = 0; part < store->parts.count; part++)
        for (size_t id_part = 0; id_part < store->parts.count; id_part++) {
            if (!store_parts_mix(store, part, id_part)) continue;
            program_buffer(kernel, "Earlier", &motion->copies.items[2 * id_part]);
            program_buffer(kernel, "Later", &motion->copies.items[2 * id_part + 1]);
            program_buffer(kernel, "Jumps", &world->device->jumps);
            program_buffer(kernel, "Farthest", &motion->farthest);
            store_bind_ids(store, id_part, kernel);
            program_run(kernel, world_bind_part(store, part, kernel));
        }
}

static bool reserve(Motion *motion, const World *world) {
    const Store *store = world->particles;
    Error ignored = {0};
    while (motion->copies.count < 2 * store->parts.count) array_push(&motion->copies, (Buffer){0});
    for (size_t i = 0; i < 2 * store->parts.count; i++) {
        size_t size = 3 * sizeof(Word) * store_plane(store, i / 2);
        Buffer *copy = &motion->copies.items[i];
        if (copy->size != size && (size > MAX(device_free_memory(world->device), (size_t)1 << 28) ||
                                   !buffer_resize(copy, size, &ignored)))
            return false;
    }
    buffer_resize_small(&motion->farthest, sizeof(Word));
    return buffer_resize(&world->device->jumps, DIVIDE_UP(store->count, 32) * sizeof(Word),
                         &ignored) &&
           kernels_require(&world->device->kernels, (KernelSet){"motion"}, &ignored);
}

void motion_mark(Motion *motion, World *world) {
    if (!world->particles->count || !reserve(motion, world)) {
        motion_free(motion);
        return;
    }
    motion->marked = true;
    motion->mark = *world->clock;
    motion->changes = world->changes;
    run_on_parts(motion, world, kernels_get(&world->device->kernels, "motion/mark"));
}

double motion_span(const Motion *motion, const World *world) {
    bool only_steps = world->changes - motion->changes == world->clock->step - motion->mark.step;
    return motion->marked && only_steps ? world->clock->time - motion->mark.time : 0;
}

static Program *move_kernel(const Motion *motion, const World *world, const Look *look,
                            bool measures) {
    Program *kernel = kernels_get(&world->device->kernels, "motion/move");
    float view[16], projection[16], focal = camera_focal(&look->camera, (float)look->height);
    camera_matrices(&look->camera, 1, view, projection);
    program_matrix(kernel, "view", view);
    program_floats(
        kernel, "field", 2,
        (float[]){0.5F * (float)look->width / focal, 0.5F * (float)look->height / focal});
    program_float(kernel, "focal", focal);
    program_float(kernel, "focus", camera_distance(&look->camera));
    program_uint(kernel, "measures", measures);
    program_uint(kernel, "in_place", !motion->moved);
    return kernel;
}

static double true_time(const Motion *motion, const World *world) {
    return motion->moved ? motion->true_time : world->clock->time;
}

double motion_fastest(Motion *motion, World *world, const Look *look) {
    uint32_t pixels = 0;
    buffer_write(&motion->farthest, 0, sizeof pixels, &pixels);
    run_on_parts(motion, world, move_kernel(motion, world, look, true));
    readback_now(&world->device->readback, &motion->farthest, sizeof pixels, &pixels);
    return pixels / (true_time(motion, world) - motion->mark.time);
}

void motion_go_back(Motion *motion, World *world, const Look *look, double early, double scatter) {
    Program *kernel = move_kernel(motion, world, look, false);
    motion->true_time = true_time(motion, world);
    motion->moved = true;
    double span = motion->true_time - motion->mark.time;
    program_float(kernel, "back", (float)(early / span));
    program_float(kernel, "scatter", (float)(scatter / span));
    run_on_parts(motion, world, kernel);
    world->clock->time = motion->true_time - early;
}

void motion_restore(Motion *motion, World *world, const Look *look) {
    if (motion->moved) motion_go_back(motion, world, look, 0, 0);
    motion->moved = false;
}

void motion_free(Motion *motion) {
    array_each (copy, &motion->copies) buffer_destroy(copy);
    array_free(&motion->copies);
    buffer_destroy(&motion->farthest);
    *motion = (Motion){0};
}
