#include "render/raster.h"

#include <math.h>
#include <stdlib.h>

// The mean light over a square as tall as the picture, whatever the number of particles.
static const double TOTAL_LIGHT = 0.3;
// With few particles that would blind, so none gives more than this for each pixel of its radius
// squared.
static const double PEAK_LIGHT = 1.5;
// With more particles than this, lines and triangles dim in step with dots. A pixel of one then has
// the light of a whole dot in a picture 1080 high, and is as bright in a picture of any size.
static const double FULL_SURFACE_COUNT = TOTAL_LIGHT * 1080 * 1080;

GLuint texture_create(GLenum format, uint32_t width, uint32_t height) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, (GLsizei)width, (GLsizei)height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

ProgramKind raster_program_kind(const Look *look) {
    return look->render.renderer == RENDERER_POINTS ? PROGRAM_POINTS
           : look_is_solid(look)                    ? PROGRAM_SOLID
                                                    : PROGRAM_GLOW;
}

bool raster_needs_lens_points(const World *world, const Look *look) {
    return look->render.aperture > 0 && !look_is_solid(look) &&
           (world->behaviour->shader->outline.entries[ENTRY_DRAW] ||
            look->render.renderer == RENDERER_POINTS);
}

static double pixels_each(const World *world, const Look *look) {
    return (double)look->width * look->height / world->particles->count;
}

static double light_each(const World *world, const Look *look) {
    return TOTAL_LIGHT * look->height * look->height / world->particles->count;
}

// Few particles get larger points, so that they still show.
static double point_radius(const World *world, const Look *look) {
    double scale = fmax(look->height / 1080.0, 0.6);
    double radius =
        scale * CLAMP(0.4 * look->height / sqrt(world->particles->count) / scale, 0.9, 2.4);
    return look->render.point_size * radius * (look_is_solid(look) ? 1.5 : 1);
}

static bool has_shapes(const Drawing *drawing) {
    return drawing->shader->outline.entries[ENTRY_DRAW];
}

// Four samples in each pixel. Spheres that are many, and so tiny, would gain little for the time.
static bool has_smooth_edges(const Drawing *drawing) {
    const Look *look = drawing->look;
    double least_pixels = look->render.look == LOOK_SURFACE ? 1 : 4;
    return look_is_solid(look) &&
           (has_shapes(drawing) ||
            (!look->depth_only && pixels_each(drawing->world, look) >= least_pixels));
}

static const Uniform *next_sampler(const Outline *outline, size_t *index) {
    while (*index < outline->uniforms.count) {
        const Uniform *uniform = &outline->uniforms.items[(*index)++];
        if (uniform->sampler) return uniform;
    }
    return NULL;
}

// Samplers get their texture units in order, and a program keeps those that it was given.
static bool have_same_samplers(const Outline *a, const Outline *b) {
    for (size_t in_a = 0, in_b = 0;;) {
        const Uniform *one = next_sampler(a, &in_a), *other = next_sampler(b, &in_b);
        if (!one || !other) return one == other;
        if (one->sampler != other->sampler || !token_is(one->name, other->name->text)) return false;
    }
}

// Whether the program that last drew can show the particles of a new shader while that compiles.
static bool can_stand_in(const Raster *raster, const Shader *shader, ProgramKind kind) {
    // A staged program serves for both glow and solid.
    bool suits = raster->kind == kind || (raster->kind == PROGRAM_STAGED &&
                                          (kind == PROGRAM_GLOW || kind == PROGRAM_SOLID));
    if (!raster->shader || raster->shader == shader || !suits) return false;
    const Outline *old = &raster->shader->outline, *new = &shader->outline;
    if (!have_same_samplers(old, new)) return false;
    return layout_equal(&old->layout, &new->layout) && !old->neighbours == !new->neighbours &&
           !old->births.pragma == !new->births.pragma && !(old->draw_uses & ~(unsigned)USES_SHAPES);
}

// `sim.view` and `sim.projection` are those of this picture, which need not be the saved size.
static World seen_by_camera(const Drawing *drawing) {
    const Look *look = drawing->look;
    World seen = *drawing->world;
    camera_matrices(&look->camera, (float)look->width / (float)look->height, seen.inputs.view,
                    seen.inputs.projection);
    // Looking through one side of the lens shifts all but the depth that is in focus.
    for (float *column = seen.inputs.view; column < seen.inputs.view + 16; column += 4)
        for (int c = 0; c < 2; c++)
            column[c] -= look->lens[c] * (column[3] + column[2] / look_focus(look));
    return seen;
}

static void describe_light(const Drawing *drawing, Program *program) {
    const Look *look = drawing->look;
    double each = light_each(drawing->world, look), step = drawing->raster->step_light;
    double surface = fmin(FULL_SURFACE_COUNT / drawing->world->particles->count, 1);
    if (look->render.renderer == RENDERER_POINTS) {
        double side = fmaxf(roundf(look->render.point_size), 1);
        each = fmin(each / (side * side), 2 * PEAK_LIGHT);
        step = 1;
    }
    program_float(program, "motes_gain", (float)(each / step));
    program_float(program, "motes_peak", (float)(PEAK_LIGHT / step));
    program_float(program, "surface_gain", (float)(surface / step));
}

// All that any drawing program needs, apart from the particles.
static void describe(const Drawing *drawing, Program *program) {
    const Raster *raster = drawing->raster;
    const Look *look = drawing->look;
    double each = pixels_each(drawing->world, look);
    program_matrix(program, "motes_view", seen_by_camera(drawing).inputs.view);
    program_ints(program, "motes_size", 2,
                 (int32_t[]){(int32_t)look->width, (int32_t)look->height});
    program_float(program, "motes_focal", camera_focal(&look->camera, (float)look->height));
    program_float(program, "motes_focus", camera_distance(&look->camera));
    program_float(program, "motes_point_radius",
                  (float)fmax(point_radius(drawing->world, look), 0.5));
    program_floats(program, "motes_lens", 2,
                   (float[]){raster_needs_lens_points(drawing->world, look) ? 0 : look_spread(look),
                             look_focus(look)});
    program_uint(program, "motes_unlit", look->render.look == LOOK_SURFACE);
    program_float(program, "motes_point_scale", look->render.point_size);
    program_buffer(program, "motes_Frame", &raster->frame);
    program_ints(program, "motes_band", 2, raster->band);
    program_buffer(program, "motes_Choice", &raster->choice);
    program_floats(program, "motes_aim", 2, raster->aim);
    program_uint(program, "motes_any_non_finite", look->any_non_finite);
    program_uint(program, "motes_second_pass", drawing->second_pass);
    program_uint(program, "motes_smooth_edges", has_smooth_edges(drawing));
    program_float(program, "motes_small_radius", (float)CLAMP(12 * sqrt(each), 2, 12));
    // Nine is enough for the smallest point. One is grainy, until many share each pixel.
    program_uint(program, "motes_samples",
                 each < 0.25 ? 1 : (uint32_t)CLAMP(16 * each, 9, 1 << 22));
    describe_light(drawing, program);
}

static Program *prepare(const Drawing *drawing, Error *error) {
    World *world = drawing->world;
    unsigned uses = drawing->shader->outline.draw_uses;
    Program *program = shader_program(drawing->shader, drawing->kind, NULL, error);
    if (!program || !stages_provide(world, stages_reads(uses), program, error)) return NULL;
    // A sort moves particles in the copy alone. A pass would move them in the store to match, but
    // drawing leaves that as it is, so the slots that the sort found are not the store's.
    if (uses & USES_NEIGHBOURS) world->particles->slots_fresh = false;
    // One that stands in keeps the parameters that it had.
    if (drawing->shader != world->behaviour->shader)
        program->values_version = world->behaviour->params.version;
    World seen = seen_by_camera(drawing);
    world_bind_inputs(&seen, program, STREAM_DRAW, &drawing->raster->monitor);
    describe(drawing, program);
    return program;
}

// Fine enough not to show, and no finer, since a pixel that overflows costs more atomics.
static float step_light_for(const World *world, const Look *look) {
    return (float)fmin(light_each(world, look) / 16, 1 / (1024 * fmax(look->render.exposure, 1)));
}

void raster_describe_fused(Raster *raster, World *world, const Look *look, Program *program) {
    Drawing drawing = {raster, world, look, world->behaviour->shader, PROGRAM_FUSED};
    World seen = seen_by_camera(&drawing);
    raster->step_light = step_light_for(world, look);
    world_bind_inputs(&seen, program, STREAM_DRAW, &world->monitor);
    describe(&drawing, program);
}

// Chooses the shader to draw with, and runs its `draw` if it has one.
static bool begin(Drawing *drawing, Raster *raster, World *world, const Look *look,
                  ProgramKind kind, Error *error) {
    Shader *shader = world->behaviour->shader;
    // The one program that queues shapes serves for picking too.
    if (shader->outline.entries[ENTRY_DRAW]) kind = raster_program_kind(look);
    bool stages = look->never_waits ? dots_may_stage(world) : gpu_is_forced(shader->gpu, "staged");
    ProgramKind wanted = stages ? shader_quickest_drawing(shader, kind) : kind;
    bool stand_in = look->never_waits && can_stand_in(raster, shader, kind) &&
                    !shader_program_ready(shader, wanted, NULL);
    kind = stand_in ? raster->kind : wanted;
    *drawing = (Drawing){raster,
                         world,
                         look,
                         stand_in ? raster->shader : shader,
                         kind,
                         .program = prepare,
                         .describe = describe};
    if (!shader_program(drawing->shader, kind, NULL, error)) return false;
    uint64_t version = world->behaviour->params.version;
    if (raster->monitor_version != version || raster->monitor_budget != world->inputs.loop_budget)
        monitor_clear(&raster->monitor);
    raster->monitor_version = stand_in ? 0 : version;
    raster->monitor_budget = world->inputs.loop_budget;
    if (stand_in) {
        world->changes++; // The picture will need drawing again.
    } else if (kind != PROGRAM_PICK) {
        shader_share(shader);
        shader_release(raster->shader);
        raster->shader = shader;
        raster->kind = kind;
    }
    raster->step_light = step_light_for(world, look);
    if (has_shapes(drawing)) return shapes_plan(&raster->shapes, drawing, error);
    if (raster->shapes.queue.name) shapes_free(&raster->shapes);
    return true;
}

static void free_points(Raster *raster) {
    glDeleteTextures(1, &raster->points_texture);
    glDeleteFramebuffers(1, &raster->points_framebuffer);
    glDeleteVertexArrays(1, &raster->vertex_array);
    raster->points_texture = raster->points_framebuffer = raster->vertex_array = 0;
}

static bool draw_with_gl(const Drawing *drawing, Error *error) {
    Raster *raster = drawing->raster;
    glBindFramebuffer(GL_FRAMEBUFFER, raster->points_framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, raster->points_texture, 0);
    glBindVertexArray(raster->vertex_array);
    glViewport(0, 0, (GLsizei)raster->width, (GLsizei)raster->height);
    glClearBufferfv(GL_COLOR, 0, (float[4]){0});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glPointSize(fmaxf(roundf(drawing->look->render.point_size), 1));
    bool ok = has_shapes(drawing) ? shapes_draw_with_gl(&raster->shapes, drawing, error)
                                  : dots_draw_with_gl(&raster->dots, drawing, error);
    glDisable(GL_BLEND);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return ok;
}

static size_t row_bytes(const Look *look) {
    return look->width * sizeof(Word) * (look_is_solid(look) ? 8 : 4);
}

// Each band costs a pass over the particles, so they are as tall as they can be, up to a frame that
// holds 7680x4320 in glow. MOTES_BAND_BYTES lowers that, so that tests can have bands in a small
// picture.
static uint32_t band_rows(const Gpu *gpu, const Look *look) {
    if (look->render.renderer == RENDERER_POINTS) return look->height;
    const char *lowered = getenv("MOTES_BAND_BYTES");
    size_t most = MIN(gpu->block_limit, lowered ? strtoull(lowered, NULL, 10) : 512 << 20);
    uint32_t rows = (uint32_t)CLAMP(most / row_bytes(look), 1, look->height);
    return DIVIDE_UP(look->height, DIVIDE_UP(look->height, rows));
}

size_t raster_bytes(const Gpu *gpu, const Look *look) {
    return band_rows(gpu, look) * row_bytes(look);
}

bool raster_is_one_band(const Raster *raster, const Look *look) {
    return raster->frame.size == look->height * row_bytes(look);
}

bool raster_reserve(Raster *raster, const Device *device, const Look *look, Error *error) {
    if (raster->width != look->width || raster->height != look->height) free_points(raster);
    raster->width = look->width;
    raster->height = look->height;
    if (look->render.renderer != RENDERER_POINTS) {
        size_t size = raster_bytes(device->gpu, look);
        if (raster->frame.size == size) return true;
        raster->fused.drawn = false;
        if (!buffer_resize(&raster->frame, size, error)) return false;
        device_clear(device, &raster->frame, NULL);
    } else if (!raster->points_texture) {
        raster->points_texture = texture_create(GL_RGBA32F, raster->width, raster->height);
        glGenFramebuffers(1, &raster->points_framebuffer);
        glGenVertexArrays(1, &raster->vertex_array);
        if (!gpu_out_of_memory()) return true;
        free_points(raster);
        return fail(error, "the GPU has no memory for GL_POINTS at %ux%u; use a smaller picture",
                    look->width, look->height);
    }
    return true;
}

static void collect(const Drawing *drawing, Canvas canvas) {
    const Raster *raster = drawing->raster;
    const Look *look = drawing->look;
    Program *program =
        kernels_get(&drawing->world->device->kernels,
                    has_smooth_edges(drawing) ? "render/collect_samples" : "render/collect");
    program_texture(program, "points", raster->points_texture);
    glBindImageTexture(0, canvas.color, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    glBindImageTexture(1, canvas.depth, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    program_buffer(program, "Frame", &raster->frame);
    program_uint(program, "source",
                 look->render.renderer == RENDERER_POINTS ? 2 : look_is_solid(look));
    program_ints(program, "size", 2, (int32_t[]){(int32_t)look->width, (int32_t)look->height});
    program_ints(program, "band", 2, raster->band);
    program_float(program, "step_light", raster->step_light);
    program_run_image(program, look->width, (uint32_t)raster->band[1]);
}

static bool draw_pass(const Drawing *drawing, Error *error) {
    if (drawing->kind == PROGRAM_POINTS) return draw_with_gl(drawing, error);
    return has_shapes(drawing) ? shapes_draw(&drawing->raster->shapes, drawing, error)
                               : dots_draw(&drawing->raster->dots, drawing, error);
}

bool raster_draw(Raster *raster, World *world, const Look *look, Canvas canvas, Error *error) {
    Drawing drawing;
    bool ok = raster_reserve(raster, world->device, look, error) &&
              begin(&drawing, raster, world, look, raster_program_kind(look), error);
    bool is_drawn = ok && fused_take(raster, world, look);
    uint32_t rows = band_rows(world->device->gpu, look);
    for (uint32_t first = 0; ok && first < look->height; first += rows) {
        raster->band[0] = (int32_t)first;
        raster->band[1] = (int32_t)MIN(rows, look->height - first);
        if (first) glFlush(); // The kernel resets a card whose one job takes seconds.
        int passes = is_drawn ? 0 : look_is_solid(look) && !look->depth_only ? 2 : 1;
        for (int pass = 0; ok && pass < passes; pass++) {
            drawing.second_pass = pass;
            ok = draw_pass(&drawing, error);
        }
        collect(&drawing, canvas); // Even after a failure, since it clears the frame.
    }
    return ok;
}

static bool pick_pass(const Drawing *drawing, Error *error) {
    if (has_shapes(drawing)) return shapes_pick(&drawing->raster->shapes, drawing, error);
    const Store *particles = drawing->world->particles;
    Program *program = prepare(drawing, error);
    for (size_t part = 0; program && part < particles->parts.count; part++)
        program_run(program, world_bind_part(particles, part, program));
    return program;
}

bool raster_pick(Raster *raster, World *world, const Look *look, float x, float y, uint32_t *id,
                 Error *error) {
    uint32_t best[2] = {UINT32_MAX, UINT32_MAX};
    buffer_resize_small(&raster->choice, sizeof best);
    buffer_write(&raster->choice, 0, sizeof best, best);
    raster->aim[0] = x;
    raster->aim[1] = y;
    Drawing drawing;
    if (!begin(&drawing, raster, world, look, PROGRAM_PICK, error) || !pick_pass(&drawing, error))
        return false;
    drawing.second_pass = true;
    if (!pick_pass(&drawing, error)) return false;
    readback_now(&world->device->readback, &raster->choice, sizeof best, best);
    *id = best[1];
    return true;
}

void raster_free(Raster *raster) {
    shapes_free(&raster->shapes);
    buffer_destroy(&raster->choice);
    buffer_destroy(&raster->frame);
    dots_free(&raster->dots);
    shader_release(raster->shader);
    monitor_free(&raster->monitor);
    free_points(raster);
}
