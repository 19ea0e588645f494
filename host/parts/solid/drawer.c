// The solid and surface looks: opaque spheres, with depth. One pass over the particles finds each
// sample's nearest depth, and a second colours what is at it. shading.c then lights the canvas.
#include "parts/solid/own_light.h"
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
     {"render.shadow", .help = "How dark the shadows of solids are", PARAM_FLOAT(1),
      PARAM_ONLY(0, 1), PARAM_SLIDER(0, 1)},
     .after = "render.occlusion"},
    {"0, 0, 0",
     SETTING_SAVED,
     {"render.sun",
      .help = "The direction toward the light that casts shadows; 0, 0, 0 fixes it to the camera",
      PARAM_FLOAT(3), PARAM_ONLY(-1e15, 1e15), PARAM_SLIDER(-1, 1)},
     .after = "render.shadow"},
    {"1",
     SETTING_SAVED,
     {"render.smoothing", .help = "How far a liquid's particles melt together", PARAM_FLOAT(1),
      PARAM_ONLY(0, 10), PARAM_SLIDER(0, 3)},
     .after = "render.sun"},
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

static bool has_own_light(const World *world, const Look *look) {
    return look_style(look)->shade == shading_solid && own_light_exists(world_outline(world));
}

// Whether the drawing leaves its pixels for the behaviour's `light`. A stand-in's program may be
// one that keeps no normals.
static bool keeps_patches(const Drawing *drawing) {
    return !drawing->look->depth_only && has_own_light(drawing->world, drawing->look) &&
           own_light_exists(&drawing->shader->outline);
}

// Passing over hidden spheres saves time only if those that are drawn together are hidden together,
// which they are once a sort has put them in spatial order.
static bool skips_hidden(const Drawing *drawing) {
    return drawing->second_pass && drawing->moment->particles->reordered &&
           !drawing->shader->outline.custom_draw;
}

static void bind_key_light(const Look *look, Program *program) {
    // As shaders/solid.glsl has it, with z toward the viewer: above and to the left.
    float key[3] = {-0.4534134F, -0.6549305F, 0.6045512F}, to_sun[3];
    if (shading_find_sun(look, to_sun)) {
        for (int c = 0; c < 3; c++) key[c] = c == 2 ? -to_sun[c] : to_sun[c];
    }
    program_floats(program, "motes_key", 3, key);
}

static void bind_spheres(const Drawing *drawing, Program *program) {
    double small_radius = CLAMP(12 * sqrt(drawing_pixels_each(drawing)), 2, 12);
    const Shading *shading = drawer_state(drawing->states, &solid_drawer);
    bind_key_light(drawing->look, program);
    program_uint(program, "motes_unlit", is_liquid(drawing) || keeps_patches(drawing));
    program_uint(program, "motes_keeps_normals", keeps_patches(drawing));
    program_buffer(program, "motes_Normals", &shading->normals);
    program_uint(program, "motes_skips_hidden", skips_hidden(drawing));
    program_texture(program, "motes_farthest", shading->spare_depth.texture);
    program_uint(program, "motes_smooth_edges", has_smooth_edges(drawing));
    program_float(program, "motes_small_radius", (float)small_radius);
}

static bool reserve_normals(Shading *shading, const Drawing *drawing, Error *error) {
    Device *device = drawing->world->device;
    if (!kernels_require(&device->kernels, (KernelSet){"solid/own_light"}, error)) return false;
    size_t size = drawing->raster->frame.size / 2;
    if (shading->normals.size == size) return true;
    if (!buffer_resize(&shading->normals, size, error)) return false;
    device_zero(device, &shading->normals);
    return true;
}

static Program *collecting_kernel(const Shading *shading, const Drawing *drawing) {
    const Kernels *kernels = &drawing->world->device->kernels;
    bool is_smooth = has_smooth_edges(drawing);
    if (!keeps_patches(drawing))
        return kernels_get(kernels, is_smooth ? "solid/collect_samples" : "solid/collect");
    Program *kernel = kernels_get(kernels, "solid/own_light/collect");
    drawing_bind(drawing, kernel);
    program_uint(kernel, "samples", is_smooth ? 4 : 1);
    target_bind_image(shading->near_patches, 2);
    target_bind_image(shading->far_patches, 3);
    return kernel;
}

static void find_farthest(const Shading *shading, const Drawing *drawing) {
    Program *kernel = kernels_get(&drawing->world->device->kernels, "solid/farthest");
    drawing_bind(drawing, kernel);
    target_bind_image(shading->spare_depth, 0);
    program_run_image(kernel, drawing->look->width, (uint32_t)drawing->band[1]);
}

static bool draw_band(Drawing *drawing, Canvas canvas, Error *error) {
    Shading *shading = drawer_state(drawing->states, &solid_drawer);
    if (!drawing->look->depth_only) shading->has_patches = keeps_patches(drawing);
    if (keeps_patches(drawing) && !reserve_normals(shading, drawing, error)) return false;
    drawing->second_pass = false;
    bool ok = drawing->draw_particles(drawing, error);
    if (ok && !drawing->look->depth_only) {
        drawing->second_pass = true;
        if (skips_hidden(drawing)) find_farthest(shading, drawing);
        ok = drawing->draw_particles(drawing, error);
    }
    drawing_collect(drawing, collecting_kernel(shading, drawing), canvas);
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
    if (!look_has_depth(look)) return;
    Shading *shading = drawer_state(&renderer->states, &solid_drawer);
    targets_want(&renderer->targets, &renderer->spare, GL_RGBA16F);
    targets_want(&renderer->targets, &shading->spare_depth, GL_R32F);
    if (!has_own_light(world, look)) return;
    targets_want(&renderer->targets, &shading->near_patches, GL_RGBA32F);
    targets_want(&renderer->targets, &shading->far_patches, GL_RGBA32F);
}

static bool check(void *state, const World *world, bool wait, Error *error) {
    Shading *shading = state;
    return !shading->has_patches || drawing_monitor_check(&shading->monitor, world, wait, error);
}

const Drawer solid_drawer = {
    .settings = settings,
    .styles = (const Style *const[]){&solid_style, &surface_style, NULL},
    .state_size = sizeof(Shading),
    .free_state = shading_free,
    .want_targets = want_targets,
    .check = check,
    .draw = shading_defocus, // After the drawers before it, so that what they draw is blurred too.
};
