// Draws the grids that have a `shade`. The behaviour's program for each one puts its colours in a
// texture, and shaders/drawn/trace.comp lays them all into the canvas of the particles.
#include "lib/number.h"
#include "parts/grids/code.h"
#include "parts/grids/figures.h"
#include "render/renderer.h"

#include <math.h>
#include <string.h>

enum { TEXEL_BYTES = 8, BAND_PIXELS = 1 << 22 };

extern const Drawer grids_drawer;

// A texture that holds several grids' colours, one after another along its last axis.
typedef struct {
    GLuint texture;
    uint32_t size[3];
} Atlas;

typedef struct {
    Atlas sheets, volumes;
    DrawingMonitor monitor;
} DrawnGrids;

// A figure's share of an atlas.
typedef struct {
    int32_t texels[3]; // Along the grid's own axes.
    uint32_t start;
} Patch;

static bool is_volume(const Figure *figure) {
    return figure->facing == FIGURE_VOLUME;
}

// The grid's axis that lies along this axis of its atlas.
static uint32_t grid_axis(const Figure *figure, uint32_t atlas_axis) {
    if (atlas_axis == 2 && !is_volume(figure)) return figure->facing;
    return atlas_axis < figure->facing ? atlas_axis : atlas_axis + 1;
}

// Stacks the volumes, or else the sheets, and gives the size of the atlas that holds them.
static void lay_out(const Figures *figures, bool volumes, Patch *patches, uint32_t size[3]) {
    GLint side = 0;
    glGetIntegerv(volumes ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE, &side);
    uint32_t last = volumes ? 2 : 1, sharing = 0, used = 0;
    for (size_t i = 0; i < figures->count; i++)
        if (is_volume(&figures->items[i]) == volumes) sharing++;
    size[0] = size[1] = size[2] = 1;
    for (size_t i = 0; i < figures->count; i++) {
        const Figure *figure = &figures->items[i];
        if (is_volume(figure) != volumes) continue;
        patches[i].start = used;
        for (uint32_t c = 0; c < 3; c++) {
            uint32_t axis = grid_axis(figure, c), most = (uint32_t)side / (c == last ? sharing : 1);
            uint32_t texels = MIN(figure->shape.size[axis], most);
            patches[i].texels[axis] = (int32_t)texels;
            if (c == last) used += texels;
            size[c] = MAX(size[c], c == last ? used : texels);
        }
    }
}

static void free_atlas(Atlas *atlas) {
    glDeleteTextures(1, &atlas->texture);
    *atlas = (Atlas){0};
}

static GLuint create_volume(const uint32_t size[3]) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_3D, texture);
    glTexStorage3D(GL_TEXTURE_3D, 1, GL_RGBA16F, (GLsizei)size[0], (GLsizei)size[1],
                   (GLsizei)size[2]);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    GLenum edges[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    for (int c = 0; c < 3; c++) glTexParameteri(GL_TEXTURE_3D, edges[c], GL_CLAMP_TO_EDGE);
    return texture;
}

static bool reserve(Atlas *atlas, const Device *device, const Figures *figures, bool volumes,
                    Patch *patches, Error *error) {
    uint32_t size[3];
    lay_out(figures, volumes, patches, size);
    if (!memcmp(size, atlas->size, sizeof size)) return true;
    free_atlas(atlas);
    double bytes = (double)TEXEL_BYTES * size[0] * size[1] * size[2];
    // A GPU that shares the machine's memory may understate its room, so modest sizes are tried.
    if (bytes <= fmax((double)device_free_memory(device), 1 << 28)) {
        atlas->texture =
            volumes ? create_volume(size) : texture_create(GL_RGBA16F, size[0], size[1]);
        memcpy(atlas->size, size, sizeof size);
        if (!gpu_out_of_memory()) return true;
        free_atlas(atlas);
    }
    return fail(error, "the grids are too large to draw: the GPU lacks the %s for their colours",
                number_bytes(bytes).text);
}

static float widest_of(const float box[3]) {
    return fmaxf(box[0], fmaxf(box[1], box[2]));
}

static bool shade(DrawnGrids *drawn, const WorldMoment *moment, const Look *look,
                  const Figure *figure, const Patch *patch, Error *error) {
    const Pass *pass = &figure->spec->shade;
    const World *world = moment->world;
    Program *program = shader_program(world->behaviour->shader, &grid_shade_program, pass, error);
    if (!program) return false;
    Inputs inputs = look_inputs(look, world);
    ProgramInputs given = {.uses = pass->uses,
                           .stream = STREAM_DRAW,
                           .monitor = &drawn->monitor.monitor,
                           .inputs = &inputs,
                           .clock = &moment->clock,
                           .particles = moment->particles};
    if (!world_provide(world, program, given, error)) return false;
    program_ints(program, "motes_texels", 3, patch->texels);
    program_uint(program, "motes_start", patch->start);
    program_uint(program, "motes_flat_axis", figure->facing);
    // In proportion to the box, so that half floats serve at any scale.
    program_float(program, "motes_thickness", is_volume(figure) ? widest_of(figure->shape.box) : 1);
    glBindImageTexture(0, drawn->sheets.texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    glBindImageTexture(1, drawn->volumes.texture, 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    const int32_t *n = patch->texels;
    program_run(program, (uint64_t)n[0] * (uint64_t)n[1] * (uint64_t)n[2]);
    return true;
}

// Shorter than a cell, so that none is missed, but neither very many nor very few to the box.
static float step_through(const Figure *figure, const Patch *patch) {
    float cell = INFINITY, widest = widest_of(figure->shape.box);
    for (int axis = 0; axis < 3; axis++)
        cell = fminf(cell, 2 * figure->shape.box[axis] / (float)patch->texels[axis]);
    return CLAMP(0.8F * cell, widest / 400, widest / 24);
}

static void bind_figures(const Figures *figures, const Patch *patches, Program *kernel) {
    float boxes[MOST_FIGURES][4], texels[MOST_FIGURES][4];
    uint32_t count = 0;
    for (int volumes = 1; volumes >= 0; volumes--) {
        for (size_t i = 0; i < figures->count; i++) {
            const Figure *figure = &figures->items[i];
            if (is_volume(figure) != volumes) continue;
            for (uint32_t c = 0; c < 3; c++) {
                boxes[count][c] = figure->shape.box[grid_axis(figure, c)];
                texels[count][c] = (float)patches[i].texels[grid_axis(figure, c)];
            }
            boxes[count][3] = volumes ? step_through(figure, &patches[i]) : (float)figure->facing;
            texels[count++][3] = (float)patches[i].start;
        }
        program_uint(kernel, volumes ? "volume_count" : "grid_count", count);
    }
    GLuint name = kernel->name;
    glProgramUniform4fv(name, glGetUniformLocation(name, "boxes"), (GLsizei)count, boxes[0]);
    glProgramUniform4fv(name, glGetUniformLocation(name, "texels"), (GLsizei)count, texels[0]);
}

static void bind_camera(const Look *look, Program *kernel) {
    float view[16], projection[16], pixel = 1 / camera_focal(&look->camera, (float)look->height);
    camera_matrices(&look->camera, 1, view, projection);
    program_floats(kernel, "eye", 3, look->camera.position);
    program_floats(kernel, "right", 3,
                   (float[]){pixel * view[0], pixel * view[4], pixel * view[8]});
    program_floats(kernel, "down", 3,
                   (float[]){-pixel * view[1], -pixel * view[5], -pixel * view[9]});
    program_floats(kernel, "ahead", 3, (float[]){-view[2], -view[6], -view[10]});
    program_ints(kernel, "size", 2, (int32_t[]){(int32_t)look->width, (int32_t)look->height});
}

// Whole work groups, since a row that was traced twice would get its light twice. Tests ask for the
// smallest bands with the rasteriser's variable.
static uint32_t band_rows(const Look *look) {
    return 16 * (raster_test_band_bytes() ? 1 : DIVIDE_UP(BAND_PIXELS / 16, look->width));
}

static void trace(const DrawnGrids *drawn, const Look *look, Canvas canvas, Program *kernel) {
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    program_texture(kernel, "volumes", drawn->volumes.texture);
    program_texture(kernel, "sheets", drawn->sheets.texture);
    glBindImageTexture(0, canvas.light, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA16F);
    glBindImageTexture(1, canvas.depth, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32F);
    program_uint(kernel, "has_depth", canvas.depth != 0);
    bind_camera(look, kernel);
    uint32_t rows = band_rows(look);
    for (uint32_t first = 0; first < look->height; first += rows) {
        if (first) glFlush(); // The driver resets a card whose one job takes seconds.
        program_uint(kernel, "first_row", first);
        program_run_image(kernel, look->width, MIN(rows, look->height - first));
    }
}

static void free_drawn_grids(void *state) {
    DrawnGrids *drawn = state;
    free_atlas(&drawn->sheets);
    free_atlas(&drawn->volumes);
    monitor_free(&drawn->monitor.monitor);
    *drawn = (DrawnGrids){0};
}

// Grids lie both in front of solid particles and behind them. A sheet leaves its depth.
static bool draw(Renderer *renderer, const WorldMoment *moment, const Look *look, Error *error) {
    static const Define defines[] = {DEFINE(MOST_FIGURES), {0}};
    DrawnGrids *drawn = drawer_state(&renderer->states, &grids_drawer);
    Figures figures = figures_of(moment->world);
    if (!figures.count) {
        if (drawn->monitor.version) free_drawn_grids(drawn);
        return true;
    }
    drawing_monitor_begin(&drawn->monitor, moment->world);

    Device *device = moment->world->device;
    Patch patches[MOST_FIGURES] = {0};
    if (!kernels_require(&device->kernels, (KernelSet){"grids/drawn", defines}, error))
        return false;
    if (!reserve(&drawn->sheets, device, &figures, false, patches, error)) return false;
    if (!reserve(&drawn->volumes, device, &figures, true, patches, error)) return false;
    profile_mark(&device->profile, WORK_DRAW);
    for (size_t i = 0; i < figures.count; i++)
        if (!shade(drawn, moment, look, &figures.items[i], &patches[i], error)) return false;
    Program *kernel = kernels_get(&device->kernels, "grids/drawn/trace");
    program_uint(kernel, "has_particles", moment->particles->count > 0);
    bind_figures(&figures, patches, kernel);
    trace(drawn, look, renderer_canvas(renderer, look), kernel);
    return true;
}

static bool check(void *state, const World *world, bool wait, Error *error) {
    DrawnGrids *drawn = state;
    return drawing_monitor_check(&drawn->monitor, world, wait, error);
}

static bool bound(const World *world, double min[3], double max[3]) {
    Figures figures = figures_of(world);
    figures_bound(&figures, min, max);
    return figures.count > 0;
}

static uint32_t pick(const World *world, const Look *look, float x, float y) {
    Figures figures = figures_of(world);
    return figures_pick(&figures, look, x, y);
}

const Drawer grids_drawer = {
    .state_size = sizeof(DrawnGrids),
    .free_state = free_drawn_grids,
    .draw = draw,
    .check = check,
    .bound = bound,
    .pick = pick,
};
