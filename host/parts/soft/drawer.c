// The soft look: colour covers what is behind it by its alpha, whatever the order of drawing.
// shaders/layers.glsl describes the method.
#include "render/dots.h"

// As shaders/layers.glsl lays out a pixel: four depths, and five words for each of nine layers.
enum { FRAME_WORDS = 4 + 5 * 9 };

// How many times over dots may cover the picture, before they are drawn from random samples.
static const double COVERS = 200;
// A dot with no more pixels than this never goes to the queue of large ones.
enum { SMALL_DOT = 100 };

static void bind_samples(const Drawing *drawing, Program *program) {
    double most = dots_are_small(drawing->world, drawing->look) ? SMALL_DOT : 1 << 22;
    double samples = CLAMP(COVERS * drawing_pixels_each(drawing), 9, most);
    program_uint(program, "motes_samples", (uint32_t)samples);
    program_uint(program, "motes_small_dot", SMALL_DOT);
}

static bool draw_band(Drawing *drawing, Canvas canvas, Error *error) {
    drawing->second_pass = false;
    bool ok = drawing->draw_particles(drawing, error);
    drawing->second_pass = true;
    if (ok) ok = drawing->draw_particles(drawing, error);
    drawing_collect(drawing, kernels_get(&drawing->world->device->kernels, "soft/collect"), canvas);
    return ok;
}

static const ProgramType soft_program = {"DRAW SOFT",
                                         .before = "behaviour/draw.glsl soft/program.glsl"};

static const Style soft_style = {
    .look = "soft",
    .program = &soft_program,
    .is_translucent = true,
    .frame_words = FRAME_WORDS,
    .large_kernel = "soft/large",
    .kernels = {"soft"},
    .bind = bind_samples,
    .draw_band = draw_band,
};

const Drawer soft_drawer = {.styles = (const Style *const[]){&soft_style, NULL}};
