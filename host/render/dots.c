#include "render/dots.h"

// As in shaders/render/raster.glsl and points.vert.
enum { LARGE_HEADER = 32, DOT_SIZE = 48, VERTEX_SIZE = 32 };
enum { MOST_LARGE = 1 << 19, BATCH = 1 << 21, MOST_STAGED = 1 << 22 };

bool dots_may_stage(const World *world) {
    const Gpu *gpu = world->device->gpu;
    return gpu_is_forced(gpu, "staged") ||
           (gpu->fast && !gpu->mesa && world->particles->count <= MOST_STAGED);
}

void dots_prepare_staging(const World *world) {
    if (dots_may_stage(world))
        kernels_require(&world->device->kernels, (KernelSet){"render/staged"}, &(Error){0});
}

// In glow, a dot is large only if it may have many samples, and then there are few dots.
bool dots_are_small(const World *world, const Look *look) {
    return !look_is_solid(look) && world->particles->count >= (size_t)look->width * look->height;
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
    for (size_t part = 0; part < particles->parts.count; part++)
        run_in_rounds(shader->gpu, program, world_bind_part(particles, part, program), most);
}

// The behaviour's program puts an item for each particle in the buffer, and `draw` draws those.
static bool draw_in_batches(Dots *dots, const Drawing *drawing, size_t item_size,
                            void (*draw)(const Dots *, const Drawing *, uint32_t count),
                            Error *error) {
    const Store *particles = drawing->world->particles;
    if (!buffer_resize(&dots->batch, MIN(particles->count, BATCH) * item_size, error)) return false;
    for (size_t part = 0; part < particles->parts.count; part++)
        for (uint32_t first = 0; first < store_part_count(particles, part); first += BATCH) {
            Program *program = drawing->program(drawing, error);
            if (!program) return false;
            uint32_t count = MIN(world_bind_part(particles, part, program) - first, BATCH);
            program_buffer(program, "motes_Dots", &dots->batch);
            program_uint(program, "motes_batch_first", first);
            program_uint(program, "motes_batch_count", count);
            program_uint(program, "motes_spheres", look_is_solid(drawing->look));
            program_run(program, count);
            draw(dots, drawing, count);
        }
    return true;
}

static void bind_queue(const Dots *dots, Program *program) {
    program_buffer(program, "motes_Large", &dots->large);
    program_uint(program, "motes_large_capacity",
                 (uint32_t)((dots->large.size - LARGE_HEADER) / DOT_SIZE));
}

static Program *prepare_kernel(const Dots *dots, const Drawing *drawing, const char *name) {
    Program *kernel = kernels_get(&drawing->world->device->kernels, name);
    drawing->describe(drawing, kernel);
    bind_queue(dots, kernel);
    return kernel;
}

static void draw_staged(const Dots *dots, const Drawing *drawing, uint32_t count) {
    Program *kernel = prepare_kernel(
        dots, drawing, look_is_solid(drawing->look) ? "render/staged/solid" : "render/staged/glow");
    program_buffer(kernel, "motes_Dots", &dots->batch);
    program_uint(kernel, "count", count);
    run_in_rounds(drawing->shader->gpu, kernel, count, 2);
}

static bool draw_or_queue(Dots *dots, const Drawing *drawing, Error *error) {
    if (drawing->kind == PROGRAM_STAGED)
        return kernels_require(&drawing->world->device->kernels, (KernelSet){"render/staged"},
                               error) &&
               draw_in_batches(dots, drawing, DOT_SIZE, draw_staged, error);
    Program *program = drawing->program(drawing, error);
    if (!program) return false;
    bind_queue(dots, program);
    dots_visit(drawing->shader, drawing->world->particles, program);
    return true;
}

bool dots_draw(Dots *dots, const Drawing *drawing, Error *error) {
    bool small = dots_are_small(drawing->world, drawing->look);
    size_t capacity = small ? 1 : MIN(drawing->world->particles->count, MOST_LARGE);
    if (!buffer_resize(&dots->large, LARGE_HEADER + capacity * DOT_SIZE, error)) return false;
    if (small) return draw_or_queue(dots, drawing, error);
    buffer_write(&dots->large, 0, LARGE_HEADER, (uint32_t[LARGE_HEADER / 4]){0, 1, 1});
    if (!draw_or_queue(dots, drawing, error)) return false;
    Program *large = prepare_kernel(dots, drawing, "render/large");
    program_uint(large, "solid", look_is_solid(drawing->look));
    program_run_indirect(large, &dots->large);
    return true;
}

static void draw_vertices(const Dots *dots, const Drawing *drawing, uint32_t count) {
    glBindVertexBuffer(0, dots->batch.name, 0, VERTEX_SIZE);
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    glUseProgram(kernels_get(&drawing->world->device->kernels, "render/points")->name);
    glDrawArrays(GL_POINTS, 0, (GLsizei)count);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

bool dots_draw_with_gl(Dots *dots, const Drawing *drawing, Error *error) {
    for (GLuint attribute = 0; attribute < 2; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribFormat(attribute, 4, GL_FLOAT, GL_FALSE, 16 * attribute);
        glVertexAttribBinding(attribute, 0);
    }
    bool ok = draw_in_batches(dots, drawing, VERTEX_SIZE, draw_vertices, error);
    for (GLuint attribute = 0; attribute < 2; attribute++) glDisableVertexAttribArray(attribute);
    return ok;
}

void dots_free(Dots *dots) {
    buffer_destroy(&dots->large);
    buffer_destroy(&dots->batch);
}
