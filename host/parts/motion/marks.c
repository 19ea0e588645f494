#include "parts/motion/marks.h"

#include "state/living.h"

#include <cglm/cglm.h>

static void run_on_sections(const Marks *marks, const World *world, Program *kernel) {
    const Store *store = world->particles;
    for (size_t section = 0; section < store->sections.count; section++)
        for (size_t id_section = 0; id_section < store->sections.count; id_section++) {
            if (!store_sections_mix(store, section, id_section)) continue;
            program_buffer(kernel, "Earlier", &marks->positions.items[id_section]);
            program_buffer(kernel, "Blended", &marks->blended->sections.items[section]);
            program_buffer(kernel, "Jumps", world->jumps);
            program_buffer(kernel, "Farthest", &marks->farthest);
            store_bind_ids(store, id_section, kernel);
            program_run(kernel, world_bind_section(store, section, kernel));
        }
}

static bool is_same_shape(const Store *a, const Store *b) {
    return a->count == b->count && a->with_ids == b->with_ids &&
           layout_equal(&a->layout, &b->layout);
}

static size_t positions_bytes(const Store *store, size_t section) {
    return 3 * sizeof(Word) * store_plane(store, section);
}

static bool reserve(Marks *marks, const World *world, Error *error) {
    const Store *store = world->particles;
    Device *device = world->device;
    if (!buffer_resize(world->jumps, DIVIDE_UP(store->count, 32) * sizeof(Word), error))
        return false;
    if (marks->blended && is_same_shape(marks->blended, store)) return true;
    CameraPath cameras = marks->cameras;
    marks_free(marks);
    marks->cameras = cameras;
    size_t need = store_bytes(store) + 3 * sizeof(Word) * store->count;
    // A GPU that shares the machine's memory may understate its room, so modest sizes are tried.
    if (need > MAX(device_free_memory(device), (size_t)1 << 29)) return false;
    marks->blended = store_describe(device, &store->layout, store->count, store->with_ids);
    if (!store_allocate(marks->blended, error)) return false;
    for (size_t section = 0; section < store->sections.count; section++) {
        Buffer positions = {0};
        if (!buffer_resize(&positions, positions_bytes(store, section), error)) return false;
        array_push(&marks->positions, positions);
    }
    buffer_resize_small(&marks->farthest, sizeof(Word));
    return kernels_require(&device->kernels, (KernelSet){"motion/marks"}, error);
}

void marks_set(Marks *marks, const World *world) {
    if (!world->particles->count || !reserve(marks, world, &(Error){0})) {
        marks_free(marks);
        return;
    }
    marks->is_marked = true;
    marks->is_copied = false;
    marks->clock = *world->clock;
    marks->changes = world->changes;
    marks->cameras.marked = marks->cameras.last;
    run_on_sections(marks, world, kernels_get(&world->device->kernels, "motion/marks/mark"));
}

double marks_span(const Marks *marks, const World *world) {
    bool only_steps = world->changes - marks->changes == world->clock->step - marks->clock.step;
    return marks->is_marked && world->jumps->size && only_steps
               ? world->clock->time - marks->clock.time
               : 0;
}

// Tells the kernel where to find, for the present camera, what the one at the mark saw at a place.
static void bind_carry(const Marks *marks, const World *world, const Look *look, Program *kernel) {
    Camera start = camera_path_start(&marks->cameras, look, marks_span(marks, world));
    mat4 now, then, projection, carry = GLM_MAT4_IDENTITY_INIT;
    camera_matrices(&look->camera, 1, (float *)now, (float *)projection);
    camera_matrices(&start, 1, (float *)then, (float *)projection);
    if (camera_shift(&start, &look->camera, look) > 0) {
        glm_mat4_inv(now, now);
        glm_mat4_mul(now, then, carry);
    }
    program_matrix(kernel, "carry", (float *)carry);
}

static Program *move_kernel(const Marks *marks, const World *world, const Look *look,
                            bool measures) {
    Program *kernel = kernels_get(&world->device->kernels, "motion/marks/move");
    float view[16], projection[16], focal = camera_focal(&look->camera, (float)look->height);
    camera_matrices(&look->camera, 1, view, projection);
    program_matrix(kernel, "view", view);
    bind_carry(marks, world, look, kernel);
    program_floats(
        kernel, "field", 2,
        (float[]){0.5F * (float)look->width / focal, 0.5F * (float)look->height / focal});
    program_float(kernel, "focal", focal);
    program_float(kernel, "focus", camera_distance(&look->camera));
    program_uint(kernel, "measures", measures);
    return kernel;
}

double marks_fastest(Marks *marks, const World *world, const Look *look) {
    uint32_t pixels = 0;
    buffer_write(&marks->farthest, 0, sizeof pixels, &pixels);
    run_on_sections(marks, world, move_kernel(marks, world, look, true));
    readback_now(&world->device->readback, &marks->farthest, sizeof pixels, &pixels);
    double span = marks_span(marks, world);
    Camera start = camera_path_start(&marks->cameras, look, span);
    return fmax(pixels, camera_shift(&start, &look->camera, look)) / span;
}

WorldMoment marks_go_back(Marks *marks, const World *world, const Look *look, double early,
                          double scatter) {
    const Store *store = world->particles;
    Store *blended = marks->blended;
    uint32_t words = store->layout.words + (store->with_ids ? 1 : 0);
    bool has_fields = marks->is_copied && marks->copied_at == world->changes;
    double span = marks_span(marks, world);
    Program *kernel = move_kernel(marks, world, look, false);
    program_uint(kernel, "words", has_fields ? 0 : words);
    program_float(kernel, "back", (float)(early / span));
    program_float(kernel, "scatter", (float)(scatter / span));
    run_on_sections(marks, world, kernel);
    marks->is_copied = true;
    marks->copied_at = world->changes;

    blended->reordered = store->reordered;
    if (!has_fields) blended->slots_fresh = false;
    living_follow(blended, store->lives);
    world_note_moved(world);
    return (WorldMoment){world, {world->clock->step, world->clock->time - early}, blended};
}

void marks_finish(Marks *marks) {
    if (marks->blended) living_follow(marks->blended, NULL);
}

void marks_free(Marks *marks) {
    array_each (positions, &marks->positions) buffer_destroy(positions);
    array_free(&marks->positions);
    store_release(marks->blended);
    buffer_destroy(&marks->farthest);
    *marks = (Marks){0};
}
