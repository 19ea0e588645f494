// The soft look: colour covers what is behind it by its alpha, whatever the order of drawing.
// shaders/layers.glsl describes the method.
#include "render/dots.h"

// As shaders/layers.glsl lays out a pixel: four depths, and five words for each of nine layers.
enum { FRAME_WORDS = 4 + 5 * 9 };

// How many times over dots may cover the picture, before they are drawn from random samples.
static const double COVERS = 200;
// A dot with no more pixels than this never goes to the queue of large ones.
enum { SMALL_DOT = 100 };
// The side of a tile of shaders/horizon.glsl, and its bytes.
enum { TILE_SIDE = 16, TILE_SIZE = 16 };

extern const Drawer soft_drawer;

static Buffer *horizon_of(const Drawing *drawing) {
    return drawer_state(drawing->states, &soft_drawer);
}

static void bind_samples(const Drawing *drawing, Program *program) {
    double most = dots_are_small(drawing->world, drawing->look) ? SMALL_DOT : 1 << 22;
    double samples = CLAMP(COVERS * drawing_pixels_each(drawing), 9, most);
    program_uint(program, "motes_samples", (uint32_t)samples);
    program_uint(program, "motes_small_dot", SMALL_DOT);
    program_buffer(program, "motes_Horizon", horizon_of(drawing));
}

static void find_horizon(const Drawing *drawing) {
    Program *kernel = kernels_get(&drawing->world->device->kernels, "soft/horizon");
    drawing_bind(drawing, kernel);
    program_run_image(kernel, drawing->look->width, (uint32_t)drawing->band[1]);
}

static bool draw_band(Drawing *drawing, Canvas canvas, Error *error) {
    const Look *look = drawing->look;
    size_t tiles = (size_t)DIVIDE_UP(look->width, TILE_SIDE) * DIVIDE_UP(look->height, TILE_SIDE);
    if (!buffer_resize(horizon_of(drawing), tiles * TILE_SIZE, error)) return false;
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
    .find_horizon = find_horizon,
};

static void free_horizon(void *state) {
    buffer_destroy(state);
}

const Drawer soft_drawer = {
    .styles = (const Style *const[]){&soft_style, NULL},
    .state_size = sizeof(Buffer),
    .free_state = free_horizon,
};
