#include "render/dots.h"

#include <math.h>

// The sizes of motes_Dot, and of what comes before the dots in the block motes_Large.
enum { DOT_SIZE = 48, LARGE_HEADER = 32 };
enum { MOST_LARGE = 1 << 19, BATCH = 1 << 21, MOST_STAGED = 1 << 22 };

const ProgramType staged_program = {"DRAW",
                                    .before = "behaviour/draw.glsl render/programs/staged.glsl"};
const ProgramType pick_program = {"DRAW",
                                  .before = "behaviour/draw.glsl render/programs/pick.glsl"};
static const ProgramType glow_program = {
    "DRAW", .before = "behaviour/draw.glsl render/programs/glow.glsl", .quicker = &staged_program};

bool dots_may_stage(const World *world) {
    const Gpu *gpu = world->device->gpu;
    return gpu_is_forced(gpu, "staged") ||
           (gpu->fast && !gpu->mesa && world->particles->count <= MOST_STAGED);
}

void dots_prepare_staging(const World *world) {
    if (!dots_may_stage(world)) return;
    for (Look look = {0}; look_choices()[look.render.look]; look.render.look++) {
        const Style *style = look_style(&look);
        if (style->staged_kernel)
            kernels_require(&world->device->kernels, style->staged_kernels, &(Error){0});
    }
}

// In glow, a dot is large only if it may have many samples, and then there are few dots.
bool dots_are_small(const World *world, const Look *look) {
    return !look_has_depth(look) && world->particles->count >= (size_t)look->width * look->height;
}

// A work group that takes more particles merges more of their light, once the GPU is full anyway.
static void run_in_rounds(const Gpu *gpu, Program *program, uint32_t count, uint32_t most) {
    uint32_t rounds = gpu->fast && !gpu->software ? CLAMP(count >> 20, 1, most) : 1;
    program_uint(program, "motes_rounds", rounds);
    program_run(program, DIVIDE_UP(count, rounds));
}

void dots_visit(const Shader *shader, const Store *particles, Program *program) {
    // A global variable must start afresh for each particle.
    uint32_t most = outline_has_variables(&shader->outline) ? 1 : 28;
    for (size_t section = 0; section < particles->sections.count; section++)
        run_in_rounds(shader->gpu, program, world_bind_section(particles, section, program), most);
}

bool dots_draw_in_batches(const Drawing *drawing, size_t item_size,
                          void (*draw)(const Drawing *drawing, uint32_t count), Error *error) {
    const Store *particles = drawing->moment->particles;
    Buffer *batch = &drawing->raster->batch;
    if (!buffer_resize(batch, MIN(particles->count, BATCH) * item_size, error)) return false;
    for (size_t section = 0; section < particles->sections.count; section++)
        for (uint32_t first = 0; first < store_section_rows(particles, section); first += BATCH) {
            Program *program = drawing_program(drawing, error);
            if (!program) return false;
            uint32_t count = MIN(world_bind_section(particles, section, program) - first, BATCH);
            program_buffer(program, "motes_Dots", batch);
            program_uint(program, "motes_batch_first", first);
            program_uint(program, "motes_batch_count", count);
            program_uint(program, "motes_spheres", drawing->style->has_depth);
            program_run(program, count);
            draw(drawing, count);
        }
    return true;
}

static void bind_queue(const Raster *raster, Program *program) {
    program_buffer(program, "motes_Large", &raster->large_dots);
    program_uint(program, "motes_large_capacity",
                 (uint32_t)((raster->large_dots.size - LARGE_HEADER) / DOT_SIZE));
}

static Program *prepare_kernel(const Drawing *drawing, const char *name) {
    Program *kernel = kernels_get(&drawing->world->device->kernels, name);
    drawing_bind(drawing, kernel);
    bind_queue(drawing->raster, kernel);
    return kernel;
}

static void draw_staged(const Drawing *drawing, uint32_t count) {
    Program *kernel = prepare_kernel(drawing, drawing->style->staged_kernel);
    program_buffer(kernel, "motes_Dots", &drawing->raster->batch);
    program_uint(kernel, "count", count);
    run_in_rounds(drawing->shader->gpu, kernel, count, 2);
}

static bool draw_or_queue(const Drawing *drawing, Error *error) {
    if (drawing->type == &staged_program) {
        Kernels *kernels = &drawing->world->device->kernels;
        if (!kernels_require(kernels, drawing->style->staged_kernels, error)) return false;
        return dots_draw_in_batches(drawing, DOT_SIZE, draw_staged, error);
    }
    Program *program = drawing_program(drawing, error);
    if (!program) return false;
    bind_queue(drawing->raster, program);
    dots_visit(drawing->shader, drawing->moment->particles, program);
    return true;
}

bool dots_draw(const Drawing *drawing, Error *error) {
    Buffer *queue = &drawing->raster->large_dots;
    bool small = dots_are_small(drawing->world, drawing->look);
    size_t capacity = small ? 1 : MIN(drawing->world->particles->count, MOST_LARGE);
    if (!buffer_resize(queue, LARGE_HEADER + capacity * DOT_SIZE, error)) return false;
    if (small) return draw_or_queue(drawing, error);
    buffer_write(queue, 0, LARGE_HEADER, (uint32_t[LARGE_HEADER / 4]){0, 1, 1});
    if (!draw_or_queue(drawing, error)) return false;
    program_run_indirect(prepare_kernel(drawing, drawing->style->large_kernel), queue);
    return true;
}

bool dots_pick(const Drawing *drawing, Error *error) {
    const Store *particles = drawing->moment->particles;
    Program *program = drawing_program(drawing, error);
    if (!program) return false;
    for (size_t section = 0; section < particles->sections.count; section++)
        program_run(program, world_bind_section(particles, section, program));
    return true;
}

double glow_light_each(const Drawing *drawing) {
    const Look *look = drawing->look;
    return GLOW_TOTAL_LIGHT * look->height * look->height / drawing->world->particles->count;
}

// Fine enough not to show, and no finer, since a pixel that overflows costs more atomics.
float glow_step_light(const Drawing *drawing) {
    double exposure = fmax(drawing->look->render.exposure, 1);
    return (float)fmin(glow_light_each(drawing) / 16, 1 / (1024 * exposure));
}

static void bind_glow(const Drawing *drawing, Program *program) {
    double step = glow_step_light(drawing);
    program_float(program, "motes_gain", (float)(glow_light_each(drawing) / step));
    program_float(program, "motes_peak", (float)(GLOW_PEAK_LIGHT / step));
}

static bool draw_glow(Drawing *drawing, Canvas canvas, Error *error) {
    bool ok = drawing->draw_particles(drawing, error);
    Program *kernel = kernels_get(&drawing->world->device->kernels, "render/collect");
    program_float(kernel, "step_light", glow_step_light(drawing));
    drawing_collect(drawing, kernel, canvas);
    return ok;
}

const Style glow_style = {
    .look = "glow",
    .renderer = "compute",
    .program = &glow_program,
    .frame_words = 4,
    .large_kernel = "render/large",
    .staged_kernel = "render/staged/glow",
    .kernels = {"render"},
    .staged_kernels = {"render/staged"},
    .bind = bind_glow,
    .draw_band = draw_glow,
};
