// The solid and surface looks: opaque spheres, with depth. One pass over the particles finds each
// sample's nearest depth, and a second colours what is at it. shading.c then lights the canvas.
#include "parts/solid/shading.h"
#include "render/dots.h"

#include <math.h>

static const SettingRow settings[] = {
    {"1",
     SETTING_SAVED,
     {"render.occlusion", .help = "How dark the creases of solids are", PARAM_FLOAT(1),
      PARAM_ONLY(0, 10), PARAM_SLIDER(0, 2)},
     .after = "render.bloom"},
    {"0.6",
     SETTING_SAVED,
     {"render.shadow", .help = "How dark their shadows are", PARAM_FLOAT(1), PARAM_ONLY(0, 1),
      PARAM_SLIDER(0, 1)},
     .after = "render.occlusion"},
    {"1",
     SETTING_SAVED,
     {"render.smoothing", .help = "How far a liquid's particles melt together", PARAM_FLOAT(1),
      PARAM_ONLY(0, 10), PARAM_SLIDER(0, 3)},
     .after = "render.shadow"},
    {"0.5",
     SETTING_SAVED,
     {"render.clarity", .help = "The thickness of liquid that shows its full colour",
      PARAM_FLOAT(1), PARAM_ONLY(1e-6, 1e9), PARAM_SLIDER(0.02, 2)},
     .after = "render.smoothing"},
    {0},
};

static bool is_liquid(const Drawing *drawing) {
    return drawing->style->shade == shading_surface;
}

// Four samples in each pixel. Spheres that are many, and so tiny, would gain little for the time.
static bool has_smooth_edges(const Drawing *drawing) {
    if (drawing->shader->outline.custom_draw) return true;
    double least_pixels = is_liquid(drawing) ? 1 : 4;
    return !drawing->look->depth_only && drawing_pixels_each(drawing) >= least_pixels;
}

static void bind_spheres(const Drawing *drawing, Program *program) {
    double small_radius = CLAMP(12 * sqrt(drawing_pixels_each(drawing)), 2, 12);
    program_uint(program, "motes_unlit", is_liquid(drawing));
    program_uint(program, "motes_smooth_edges", has_smooth_edges(drawing));
    program_float(program, "motes_small_radius", (float)small_radius);
}

static bool draw_band(Drawing *drawing, Canvas canvas, Error *error) {
    drawing->second_pass = false;
    bool ok = drawing->draw_particles(drawing, error);
    if (ok && !drawing->look->depth_only) {
        drawing->second_pass = true;
        ok = drawing->draw_particles(drawing, error);
    }
    const char *name = has_smooth_edges(drawing) ? "solid/collect_samples" : "solid/collect";
    drawing_collect(drawing, kernels_get(&drawing->world->device->kernels, name), canvas);
    return ok;
}

static const ProgramType solid_program = {
    "DRAW SOLID", .before = "behaviour/draw.glsl solid/program.glsl", .quicker = &staged_program};

// The two looks differ only in their shading. A pixel has a depth and a colour for each of four
// samples.
#define SPHERES                                                                                    \
    .program = &solid_program, .has_depth = true, .frame_words = 8, .large_kernel = "solid/large", \
    .staged_kernel = "solid/staged/dots", .kernels = {"solid"},                                    \
    .staged_kernels = {"solid/staged"}, .bind = bind_spheres, .draw_band = draw_band

static const Style solid_style = {.look = "solid", SPHERES, .shade = shading_solid};
static const Style surface_style = {.look = "surface", SPHERES, .shade = shading_surface};

static void want_targets(Renderer *renderer, const World *world, const Look *look) {
    (void)world;
    if (!look_has_depth(look)) return;
    Shading *shading = drawer_state(&renderer->states, &solid_drawer);
    targets_want(&renderer->targets, &renderer->spare, GL_RGBA16F);
    targets_want(&renderer->targets, &shading->spare_depth, GL_R32F);
}

const Drawer solid_drawer = {
    .settings = settings,
    .styles = (const Style *const[]){&solid_style, &surface_style, NULL},
    .state_size = sizeof(Shading),
    .free_state = shading_free,
    .want_targets = want_targets,
    .draw = shading_defocus, // After the drawers before it, so that what they draw is blurred too.
};
