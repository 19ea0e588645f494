#include "parts/solid/shading.h"

#include <math.h>

// In the camera's frame: right, down and ahead. The sun is further to the side than the
// light of render/solid.glsl, so that shadows do not hide behind what casts them.
static const float TO_SUN[3] = {-0.8F, -0.44F, -0.408F}, TO_BACK[3] = {0, 0, 1};

// The background is not exposed, so this is the light that matches it.
static void bind_background(Program *kernel, const char *name, const Look *look) {
    float light[3] = {0};
    for (int c = 0; c < 3 && !look->render.alpha; c++)
        light[c] = fminf(look->render.background[c], 1) / fmaxf(look->render.exposure, 1e-3F);
    program_floats(kernel, name, 3, light);
}

static void bind_sun(const Shading *shading, const Look *look, Program *kernel) {
    program_texture(kernel, "sun_depths", shading->sun.canvas.depth);
    program_matrix(kernel, "sun", shading->sun.matrix);
    program_float(kernel, "sun_width", shading->sun.width);
    program_float(kernel, "shadow", look->render.shadow);
}

static bool shade_solid(Shading *shading, Targets *targets, World *world, const Look *look,
                        Error *error) {
    Device *device = world->device;
    if (!kernels_require(&device->kernels, (KernelSet){"solid"}, error) ||
        (look->render.shadow > 0 && !side_view_draw(&shading->sun, world, look, TO_SUN, error)))
        return false;
    profile_mark(&device->profile, WORK_POST);
    Program *kernel = targets_kernel(targets, device, look, "solid/occlude");
    bind_sun(shading, look, kernel);
    program_float(kernel, "occlusion", look->render.occlusion);
    targets_write(targets, 0, TARGET_SPARE_DEPTH);
    program_run_image(kernel, look->width, look->height);

    kernel = targets_kernel(targets, device, look, "solid/darken");
    program_texture(kernel, "lit", targets->of[TARGET_SPARE_DEPTH]);
    bind_background(kernel, "haze_color", look);
    targets_shade(targets, kernel);
    return true;
}

static void measure_spheres(Shading *shading, const Targets *targets, const Device *device,
                            const Look *look) {
    uint32_t zeros[4] = {0}, spacing = 1 + MAX(look->width, look->height) / 400;
    buffer_resize_small(&shading->radius, sizeof zeros);
    buffer_write(&shading->radius, 0, sizeof zeros, zeros);
    Program *kernel = targets_kernel(targets, device, look, "solid/surface/measure");
    program_buffer(kernel, "Radius", &shading->radius);
    program_uint(kernel, "spacing", spacing);
    program_run_image(kernel, DIVIDE_UP(look->width, spacing), DIVIDE_UP(look->height, spacing));
}

static void smooth(const Shading *shading, Targets *targets, const Device *device,
                   const Look *look) {
    // Short rounds close the gaps, long ones flatten the bumps, and the last hide their steps.
    static const struct {
        float x, y; // In radii of a sphere.
        float bleed;
        bool fills;
    } rounds[] = {{2, 0, 1, true}, {0, 2, 1, true}, {2.5F, 2.5F, 0.1F}, {2.5F, -2.5F, 0.1F},
                  {4.5F, 0},       {0, 4.5F},       {1.3F, 1.3F},       {1.3F, -1.3F},
                  {0.7F, 0},       {0, 0.7F}};
    float scale = look->render.smoothing;
    for (size_t i = 0; scale > 0 && i < COUNT_OF(rounds); i++) {
        Program *kernel = targets_kernel(targets, device, look, "solid/surface/smooth");
        program_buffer(kernel, "Radius", &shading->radius);
        program_floats(kernel, "reach", 2, (float[]){scale * rounds[i].x, scale * rounds[i].y});
        program_float(kernel, "bleed", rounds[i].bleed);
        program_uint(kernel, "fills", rounds[i].fills);
        targets_write(targets, 1, TARGET_SPARE_DEPTH);
        targets_shade(targets, kernel);
        SWAP(targets->of[TARGET_DEPTH], targets->of[TARGET_SPARE_DEPTH]);
    }
}

static bool shade_surface(Shading *shading, Targets *targets, World *world, const Look *look,
                          Error *error) {
    Device *device = world->device;
    if (!kernels_require(&device->kernels, (KernelSet){"solid/surface"}, error) ||
        !side_view_draw(&shading->sun, world, look, TO_SUN, error) ||
        !side_view_draw(&shading->back, world, look, TO_BACK, error))
        return false;
    profile_mark(&device->profile, WORK_POST);
    measure_spheres(shading, targets, device, look);
    smooth(shading, targets, device, look);

    float view[16], projection[16];
    camera_matrices(&look->camera, 1, view, projection);
    Program *kernel = targets_kernel(targets, device, look, "solid/surface/shade");
    program_buffer(kernel, "Radius", &shading->radius);
    bind_sun(shading, look, kernel);
    program_texture(kernel, "back_depths", shading->back.canvas.depth);
    program_matrix(kernel, "back", shading->back.matrix);
    program_matrix(kernel, "to_world", shading->back.to_world);
    // The pattern that this drives repeats after one turn.
    program_float(kernel, "time", (float)fmod(world->clock->time, 2 * M_PI));
    program_floats(kernel, "up", 3, (float[]){view[4], -view[5], -view[6]});
    program_floats(kernel, "to_sun", 3, TO_SUN);
    program_float(kernel, "clarity", look->render.clarity);
    bind_background(kernel, "background", look);
    targets_shade(targets, kernel);
    return true;
}

static Program *lens_kernel(const Targets *targets, const Device *device, const Look *look,
                            const char *name) {
    Program *kernel = targets_kernel(targets, device, look, name);
    program_float(kernel, "focus", look_focus(look));
    program_float(kernel, "spread", look_spread(look));
    program_float(kernel, "widest", fmaxf(0.04F * (float)look->height, 12));
    return kernel;
}

bool shading_defocus(Targets *targets, Device *device, const Look *look, Error *error) {
    if (look->render.aperture <= 0) return true;
    if (!kernels_require(&device->kernels, (KernelSet){"lens"}, error)) return false;
    Program *kernel = lens_kernel(targets, device, look, "lens/tiles");
    targets_write(targets, 0, TARGET_SPARE_DEPTH);
    program_run_image(kernel, DIVIDE_UP(look->width, 16), DIVIDE_UP(look->height, 16));
    kernel = lens_kernel(targets, device, look, "lens/defocus");
    program_texture(kernel, "tiles", targets->of[TARGET_SPARE_DEPTH]);
    targets_shade(targets, kernel);
    return true;
}

bool shading_apply(Shading *shading, Targets *targets, World *world, const Look *look,
                   Error *error) {
    return look->render.look == LOOK_SURFACE ? shade_surface(shading, targets, world, look, error)
                                             : shade_solid(shading, targets, world, look, error);
}

void shading_free(Shading *shading) {
    side_view_free(&shading->sun);
    side_view_free(&shading->back);
    buffer_destroy(&shading->radius);
}
