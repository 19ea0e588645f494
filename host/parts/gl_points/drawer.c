// `render.renderer = points`: GL's own rasteriser adds up the light, as GL_POINTS. It only glows.
#include "render/dots.h"
#include "render/renderer.h"

#include <math.h>

enum { VERTEX_SIZE = 32 }; // A place and a light, as shaders/program.glsl writes them.

extern const Drawer gl_points_drawer;

typedef struct {
    Target sum;
    GLuint framebuffer, vertex_array;
} GlPoints;

// In whole pixels.
static float point_side(const Look *look) {
    return fmaxf(roundf(look->render.point_size), 1);
}

static void bind_gain(const Drawing *drawing, Program *program) {
    double side = point_side(drawing->look);
    double light = fmin(glow_light_each(drawing) / (side * side), 2 * GLOW_PEAK_LIGHT);
    program_float(program, "motes_gain", (float)light);
}

static void draw_vertices(const Drawing *drawing, uint32_t count) {
    glBindVertexBuffer(0, drawing->raster->batch.name, 0, VERTEX_SIZE);
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    program_use(kernels_get(&drawing->world->device->kernels, "gl_points/points"));
    glDrawArrays(GL_POINTS, 0, (GLsizei)count);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

static bool draw_dots(const Drawing *drawing, Error *error) {
    for (GLuint attribute = 0; attribute < 2; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribFormat(attribute, 4, GL_FLOAT, GL_FALSE, 16 * attribute);
        glVertexAttribBinding(attribute, 0);
    }
    bool ok = dots_draw_in_batches(drawing, VERTEX_SIZE, draw_vertices, error);
    for (GLuint attribute = 0; attribute < 2; attribute++) glDisableVertexAttribArray(attribute);
    return ok;
}

// With no frame, the whole picture is one band.
static bool draw_band(Drawing *drawing, Canvas canvas, Error *error) {
    GlPoints *points = drawer_state(drawing->states, &gl_points_drawer);
    const Look *look = drawing->look;
    if (!points->framebuffer) {
        glGenFramebuffers(1, &points->framebuffer);
        glGenVertexArrays(1, &points->vertex_array);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, points->framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, points->sum.texture, 0);
    glBindVertexArray(points->vertex_array);
    glViewport(0, 0, (GLsizei)look->width, (GLsizei)look->height);
    glClearBufferfv(GL_COLOR, 0, (float[4]){0});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glPointSize(point_side(look));
    if (drawing->draw_particles == dots_draw) drawing->draw_particles = draw_dots;
    bool ok = drawing->draw_particles(drawing, error);
    glDisable(GL_BLEND);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);

    Program *kernel = kernels_get(&drawing->world->device->kernels, "gl_points/collect");
    program_texture(kernel, "points", points->sum.texture);
    drawing_collect(drawing, kernel, canvas);
    return ok;
}

static const ProgramType points_program = {"DRAW",
                                           .before = "behaviour/draw.glsl gl_points/program.glsl"};

static const Style points_style = {
    .renderer = "points",
    .program = &points_program,
    .kernels = {"gl_points"},
    .bind = bind_gain,
    .draw_band = draw_band,
};

static void want_targets(Renderer *renderer, const World *world, const Look *look) {
    (void)world;
    GlPoints *points = drawer_state(&renderer->states, &gl_points_drawer);
    if (look_style(look) == &points_style)
        targets_want(&renderer->targets, &points->sum, GL_RGBA32F);
}

static void free_points(void *state) {
    GlPoints *points = state;
    glDeleteFramebuffers(1, &points->framebuffer);
    glDeleteVertexArrays(1, &points->vertex_array);
}

const Drawer gl_points_drawer = {
    .styles = (const Style *const[]){&points_style, NULL},
    .state_size = sizeof(GlPoints),
    .free_state = free_points,
    .want_targets = want_targets,
};
