#include "render/raster.h"

#include "base/environment.h"
#include "render/dots.h"
#include "render/stack.h"

#include <math.h>

const ProgramType *raster_program_kind(const Look *look) {
    return look_style(look)->program;
}

size_t raster_test_band_bytes(void) {
    return (size_t)environment_number("MOTES_BAND_BYTES", 0);
}

static size_t row_bytes(const Look *look) {
    return look->width * sizeof(Word) * look_style(look)->frame_words;
}

// Each band costs a pass over the particles, so bands are as tall as they can be, up to a frame
// that holds 7680x4320 in glow.
static uint32_t band_rows(const Gpu *gpu, const Look *look) {
    if (!row_bytes(look)) return look->height;
    size_t lowered = raster_test_band_bytes(), most = lowered ? lowered : 512 << 20;
    uint32_t rows = (uint32_t)CLAMP(MIN(most, gpu->block_limit) / row_bytes(look), 1, look->height);
    return DIVIDE_UP(look->height, DIVIDE_UP(look->height, rows));
}

size_t raster_bytes(const Gpu *gpu, const Look *look) {
    return band_rows(gpu, look) * row_bytes(look);
}

bool raster_is_one_band(const Raster *raster, const Look *look) {
    return raster->frame.size == look->height * row_bytes(look);
}

bool raster_reserve(Raster *raster, const Device *device, const Look *look, Error *error) {
    size_t size = raster_bytes(device->gpu, look);
    if (!size || size == raster->frame.size) return true;
    raster->is_drawn_ahead = false;
    if (!buffer_resize(&raster->frame, size, error)) return false;
    device_zero(device, &raster->frame);
    return true;
}

Drawing drawing_create(Raster *raster, DrawerStates *states, const WorldMoment *moment,
                       const Look *look) {
    const World *world = moment->world;
    Drawing drawing = {.raster = raster,
                       .states = states,
                       .world = world,
                       .moment = moment,
                       .look = look,
                       .style = look_style(look),
                       .inputs = look_inputs(look, world),
                       .shader = world->behaviour->shader,
                       .type = raster_program_kind(look),
                       .draw_particles = dots_draw};
    // Looking through one side of the aperture shifts all but the depth that is in focus.
    float *view = drawing.inputs.view;
    for (float *column = view; column < view + 16; column += 4)
        for (int c = 0; c < 2; c++)
            column[c] -= look->optics.point[c] * (column[3] + column[2] / look_focus(look));
    return drawing;
}

double drawing_pixels_each(const Drawing *drawing) {
    return (double)drawing->look->width * drawing->look->height / drawing->world->particles->count;
}

// Few particles get larger points, so that they still show.
static double point_radius(const Drawing *drawing) {
    const Look *look = drawing->look;
    double scale = fmax(look->height / 1080.0, 0.6);
    double by_count = 0.4 * look->height / sqrt(drawing->world->particles->count);
    double radius = scale * CLAMP(by_count / scale, 0.9, 2.4);
    return look->render.point_size * radius * (drawing->style->has_depth ? 1.5 : 1);
}

// The most pixels that a glowing dot may write. Nine is enough for the smallest. One is grainy,
// until many dots share each pixel.
static uint32_t most_samples(const Drawing *drawing) {
    double each = drawing_pixels_each(drawing);
    return each < 0.25 ? 1 : (uint32_t)CLAMP(16 * each, 9, 1 << 22);
}

void drawing_bind(const Drawing *drawing, Program *program) {
    const Look *look = drawing->look;
    program_matrix(program, "motes_view", drawing->inputs.view);
    program_ints(program, "motes_size", 2,
                 (int32_t[]){(int32_t)look->width, (int32_t)look->height});
    program_float(program, "motes_focal", camera_focal(&look->camera, (float)look->height));
    program_float(program, "motes_focus", camera_distance(&look->camera));
    program_floats(program, "motes_blur", 2, (float[]){look_spread(look), look_focus(look)});
    program_float(program, "motes_point_radius", (float)fmax(point_radius(drawing), 0.5));
    program_float(program, "motes_point_scale", look->render.point_size);
    program_uint(program, "motes_samples", most_samples(drawing));
    program_buffer(program, "motes_Frame", &drawing->raster->frame);
    program_ints(program, "motes_band", 2, drawing->band);
    program_buffer(program, "motes_Choice", &drawing->raster->choice);
    program_floats(program, "motes_aim", 2, drawing->aim);
    program_uint(program, "motes_any_non_finite", look->any_non_finite);
    program_uint(program, "motes_second_pass", drawing->second_pass);
    stack_bind_covers(look->covers, program);
    drawing->style->bind(drawing, program);
}

Program *drawing_program(const Drawing *drawing, Error *error) {
    const Behaviour *behaviour = drawing->world->behaviour;
    Program *program = shader_program(drawing->shader, drawing->type, NULL, error);
    if (!program) return NULL;
    if (drawing->shader != behaviour->shader)
        behaviour_upload_to_older(behaviour, &drawing->shader->outline, program);
    ProgramInputs given = {.uses = drawing->shader->outline.draw_uses,
                           .stream = STREAM_DRAW,
                           .monitor = &drawing->raster->monitor.monitor,
                           .inputs = &drawing->inputs,
                           .clock = &drawing->moment->clock,
                           .particles = drawing->moment->particles};
    if (!world_provide(drawing->world, program, given, error)) return NULL;
    drawing_bind(drawing, program);
    return program;
}

void drawing_collect(const Drawing *drawing, Program *kernel, Canvas canvas) {
    const Look *look = drawing->look;
    glBindImageTexture(0, canvas.light, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    glBindImageTexture(1, canvas.depth, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    program_buffer(kernel, "Frame", &drawing->raster->frame);
    program_ints(kernel, "size", 2, (int32_t[]){(int32_t)look->width, (int32_t)look->height});
    program_ints(kernel, "band", 2, drawing->band);
    program_run_image(kernel, look->width, (uint32_t)drawing->band[1]);
}

// Whether the program that last drew can show the particles of a new shader while that compiles.
static bool can_stand_in(const Raster *raster, const Shader *shader, const ProgramType *type) {
    if (!raster->shader || raster->shader == shader) return false;
    if (raster->type != type && raster->type != type->quicker) return false;
    const Outline *old = &raster->shader->outline, *new = &shader->outline;
    return layout_equal(&old->layout, &new->layout) && !old->neighbours == !new->neighbours &&
           old->has_lives == new->has_lives && !outline_drawing_reads_others(old);
}

// After an edit, a window takes whichever program can show the particles soonest.
static void choose_program(Drawing *drawing) {
    const Raster *raster = drawing->raster;
    Shader *shader = drawing->shader;
    const ProgramType *usual = drawing->type;
    bool never_waits = drawing->look->never_waits;
    bool stages =
        never_waits ? dots_may_stage(drawing->world) : gpu_is_forced(shader->gpu, "staged");
    if (stages) drawing->type = shader_quickest_drawing(shader, usual);
    if (!never_waits || !can_stand_in(raster, shader, usual)) return;
    if (shader_program_ready(shader, drawing->type, NULL)) return;
    drawing->shader = raster->shader;
    drawing->type = raster->type;
}

// Compiles what the drawing needs, and lets drawers take it over.
static bool begin(Drawing *drawing, Error *error) {
    Raster *raster = drawing->raster;
    const World *world = drawing->world;
    choose_program(drawing);
    if (!shader_program(drawing->shader, drawing->type, NULL, error)) return false;
    drawing_monitor_begin(&raster->monitor, world);
    if (drawing->shader != world->behaviour->shader) {
        raster->monitor.version = 0; // What a stand-in reports is not about the world's shader.
        raster->used_stand_in = true;
    } else if (drawing->type != &pick_program) {
        shader_share(drawing->shader);
        shader_release(raster->shader);
        raster->shader = drawing->shader;
        raster->type = drawing->type;
    }
    drawers_each (drawer, prepare_drawing) {
        if (!drawer->prepare_drawing(drawing, error)) return false;
    }
    return true;
}

bool raster_draw(Raster *raster, DrawerStates *states, const WorldMoment *moment, const Look *look,
                 Canvas canvas, Error *error) {
    Device *device = moment->world->device;
    Drawing drawing = drawing_create(raster, states, moment, look);
    if (!raster_reserve(raster, device, look, error)) return false;
    if (!kernels_require(&device->kernels, drawing.style->kernels, error)) return false;
    if (!begin(&drawing, error)) return false;
    uint32_t rows = band_rows(device->gpu, look);
    for (uint32_t first = 0; first < look->height; first += rows) {
        if (first) glFlush(); // The driver resets a card whose one job takes seconds.
        drawing.band[0] = (int32_t)first;
        drawing.band[1] = (int32_t)MIN(rows, look->height - first);
        if (!drawing.style->draw_band(&drawing, canvas, error)) return false;
    }
    return true;
}

bool raster_pick(Raster *raster, DrawerStates *states, const World *world, const Look *look,
                 float x, float y, uint32_t *id, Error *error) {
    uint32_t best[2] = {UINT32_MAX, UINT32_MAX}; // The score, and the id that has it.
    buffer_resize_small(&raster->choice, sizeof best);
    buffer_write(&raster->choice, 0, sizeof best, best);
    WorldMoment now = moment_now(world);
    Drawing drawing = drawing_create(raster, states, &now, look);
    drawing.picks = true;
    drawing.aim[0] = x;
    drawing.aim[1] = y;
    drawing.draw_particles = dots_pick;
    // A behaviour that draws for itself has one program for both.
    if (!drawing.shader->outline.custom_draw) drawing.type = &pick_program;
    if (!begin(&drawing, error)) return false;
    for (int pass = 0; pass < 2; pass++) {
        drawing.second_pass = pass == 1;
        if (!drawing.draw_particles(&drawing, error)) return false;
    }
    readback_now(&world->device->readback, &raster->choice, sizeof best, best);
    *id = best[1];
    return true;
}

void raster_free(Raster *raster) {
    Buffer *buffers[] = {&raster->frame, &raster->large_dots, &raster->batch, &raster->choice};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_destroy(buffers[i]);
    shader_release(raster->shader);
    monitor_free(&raster->monitor.monitor);
}
