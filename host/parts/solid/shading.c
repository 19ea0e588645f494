#include "parts/solid/shading.h"

#include "parts/solid/own_light.h"

#include <math.h>
#include <string.h>

// In the camera's frame: right, down and ahead. Unless `render.sun` is set, the sun is further to
// the side than the main light, so that shadows do not hide behind what casts them.
static const float TO_SUN[3] = {-0.8F, -0.44F, -0.408F}, TO_BACK[3] = {0, 0, 1};

bool shading_find_sun(const Look *look, float to_sun[3]) {
    const double *sun = params_values(look->settings, "render.sun");
    double length = sqrt(sun[0] * sun[0] + sun[1] * sun[1] + sun[2] * sun[2]);
    memcpy(to_sun, TO_SUN, sizeof TO_SUN);
    if (length == 0) return false;
    float view[16], projection[16];
    camera_matrices(&look->camera, 1, view, projection);
    for (int c = 0; c < 3; c++) {
        double along = view[c] * sun[0] + view[4 + c] * sun[1] + view[8 + c] * sun[2];
        to_sun[c] = (float)((c ? -along : along) / length);
    }
    return true;
}

// Readies a kernel that includes shaders/view.glsl.
static Program *view_kernel(const Renderer *renderer, const Device *device, const Look *look,
                            const char *name) {
    Program *kernel = kernels_get(&device->kernels, name);
    program_texture(kernel, "colors", renderer->light.texture);
    program_texture(kernel, "depths", renderer->depth.texture);
    program_ints(kernel, "size", 2, (int32_t[]){(int32_t)look->width, (int32_t)look->height});
    program_float(kernel, "focal", camera_focal(&look->camera, (float)look->height));
    program_float(kernel, "focus", camera_distance(&look->camera));
    return kernel;
}

// Runs such a kernel for each pixel. What it writes becomes the renderer's light.
static void replace_light(Renderer *renderer, Program *kernel) {
    target_bind_image(renderer->spare, 0);
    program_run_image(kernel, renderer->targets.width, renderer->targets.height);
    SWAP(renderer->light, renderer->spare);
}

// The background is not exposed, so this is the light that matches it.
static void bind_background(Program *kernel, const Look *look) {
    float light[3] = {0};
    for (int c = 0; c < 3 && !look->render.alpha; c++)
        light[c] = fminf(look->render.background[c], 1) / fmaxf(look->render.exposure, 1e-3F);
    program_floats(kernel, "background", 3, light);
}

static void bind_sun(const Shading *shading, const Look *look, Program *kernel) {
    program_texture(kernel, "sun_depths", shading->sun.canvas.depth);
    program_matrix(kernel, "sun", shading->sun.matrix);
    program_float(kernel, "sun_width", shading->sun.width);
    program_float(kernel, "shadow", look_setting(look, "render.shadow"));
}

static bool run_own_light(Shading *shading, Renderer *renderer, const WorldMoment *moment,
                          const Look *look, const float to_sun[3], Error *error) {
    const World *world = moment->world;
    Shader *shader = world->behaviour->shader;
    Program *program = shader_program(shader, &own_light_program, NULL, error);
    if (!program) return false;
    drawing_monitor_begin(&shading->monitor, world);
    Inputs inputs = look_inputs(look, world);
    ProgramInputs given = {.uses = own_light_uses(&shader->outline),
                           .stream = STREAM_DRAW,
                           .monitor = &shading->monitor.monitor,
                           .inputs = &inputs,
                           .clock = &moment->clock,
                           .particles = moment->particles};
    if (!world_provide(world, program, given, error)) return false;
    float to_world[16];
    side_view_to_world(&look->camera, to_world);
    program_matrix(program, "motes_to_world", to_world);
    program_floats(program, "motes_to_sun", 3, to_sun);
    program_float(program, "motes_focal", camera_focal(&look->camera, (float)look->height));
    program_ints(program, "motes_size", 2,
                 (int32_t[]){(int32_t)look->width, (int32_t)look->height});
    program_texture(program, "motes_near_patches", shading->near_patches.texture);
    program_texture(program, "motes_far_patches", shading->far_patches.texture);
    program_texture(program, "motes_light_depths", renderer->depth.texture);
    program_texture(program, "motes_lit", shading->spare_depth.texture);
    target_bind_image(renderer->light, 0);
    program_run(program, (uint64_t)look->width * look->height);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    return true;
}

bool shading_solid(Renderer *renderer, const WorldMoment *moment, const Look *look, Error *error) {
    Shading *shading = drawer_state(&renderer->states, &solid_drawer);
    Device *device = moment->world->device;
    if (!kernels_require(&device->kernels, (KernelSet){"solid/lit"}, error)) return false;
    float to_sun[3];
    shading_find_sun(look, to_sun);
    if (look_setting(look, "render.shadow") > 0) {
        if (!side_view_draw(&shading->sun, renderer, moment, look, to_sun, error)) return false;
    }
    profile_mark(&device->profile, WORK_POST);
    Program *kernel = view_kernel(renderer, device, look, "solid/lit/occlude");
    bind_sun(shading, look, kernel);
    program_float(kernel, "occlusion", look_setting(look, "render.occlusion"));
    target_bind_image(shading->spare_depth, 0);
    program_run_image(kernel, look->width, look->height);
    if (shading->has_patches) return run_own_light(shading, renderer, moment, look, to_sun, error);

    kernel = view_kernel(renderer, device, look, "solid/lit/darken");
    program_texture(kernel, "lit", shading->spare_depth.texture);
    replace_light(renderer, kernel);
    return true;
}

static void measure_spheres(Shading *shading, const Renderer *renderer, const Device *device,
                            const Look *look) {
    uint32_t zeros[4] = {0}, spacing = 1 + MAX(look->width, look->height) / 400;
    buffer_resize_small(&shading->radius, sizeof zeros);
    buffer_write(&shading->radius, 0, sizeof zeros, zeros);
    Program *kernel = view_kernel(renderer, device, look, "solid/surface/measure");
    program_buffer(kernel, "Radius", &shading->radius);
    program_uint(kernel, "spacing", spacing);
    program_run_image(kernel, DIVIDE_UP(look->width, spacing), DIVIDE_UP(look->height, spacing));
}

static void smooth(Shading *shading, Renderer *renderer, const Device *device, const Look *look) {
    // Short rounds close the gaps, long ones flatten the bumps, and the last hide their steps.
    static const struct {
        float x, y; // In radii of a sphere.
        float bleed;
        bool fills;
    } rounds[] = {{2, 0, 1, true}, {0, 2, 1, true}, {2.5F, 2.5F, 0.1F}, {2.5F, -2.5F, 0.1F},
                  {4.5F, 0},       {0, 4.5F},       {1.3F, 1.3F},       {1.3F, -1.3F},
                  {0.7F, 0},       {0, 0.7F}};
    float scale = look_setting(look, "render.smoothing");
    for (size_t i = 0; scale > 0 && i < COUNT_OF(rounds); i++) {
        Program *kernel = view_kernel(renderer, device, look, "solid/surface/smooth");
        program_buffer(kernel, "Radius", &shading->radius);
        program_floats(kernel, "reach", 2, (float[]){scale * rounds[i].x, scale * rounds[i].y});
        program_float(kernel, "bleed", rounds[i].bleed);
        program_uint(kernel, "fills", rounds[i].fills);
        target_bind_image(shading->spare_depth, 1);
        replace_light(renderer, kernel);
        SWAP(renderer->depth, shading->spare_depth);
    }
}

bool shading_surface(Renderer *renderer, const WorldMoment *moment, const Look *look,
                     Error *error) {
    Shading *shading = drawer_state(&renderer->states, &solid_drawer);
    Device *device = moment->world->device;
    if (!kernels_require(&device->kernels, (KernelSet){"solid/surface"}, error)) return false;
    float to_sun[3];
    shading_find_sun(look, to_sun);
    if (!side_view_draw(&shading->sun, renderer, moment, look, to_sun, error)) return false;
    if (!side_view_draw(&shading->back, renderer, moment, look, TO_BACK, error)) return false;
    profile_mark(&device->profile, WORK_POST);
    measure_spheres(shading, renderer, device, look);
    smooth(shading, renderer, device, look);

    float view[16], projection[16];
    camera_matrices(&look->camera, 1, view, projection);
    Program *kernel = view_kernel(renderer, device, look, "solid/surface/shade");
    program_buffer(kernel, "Radius", &shading->radius);
    bind_sun(shading, look, kernel);
    program_texture(kernel, "back_depths", shading->back.canvas.depth);
    program_matrix(kernel, "back", shading->back.matrix);
    program_float(kernel, "smoothing", fminf(look_setting(look, "render.smoothing"), 1));
    program_floats(kernel, "up", 3, (float[]){view[4], -view[5], -view[6]});
    program_floats(kernel, "to_sun", 3, to_sun);
    program_float(kernel, "clarity", look_setting(look, "render.clarity"));
    bind_background(kernel, look);
    replace_light(renderer, kernel);
    return true;
}

static Program *lens_kernel(const Renderer *renderer, const Device *device, const Look *look,
                            const char *name) {
    Program *kernel = view_kernel(renderer, device, look, name);
    program_float(kernel, "focus", look_focus(look));
    program_float(kernel, "spread", look_spread(look));
    program_float(kernel, "widest", fmaxf(0.04F * (float)look->height, 12));
    return kernel;
}

bool shading_defocus(Renderer *renderer, const WorldMoment *moment, const Look *look,
                     Error *error) {
    if (!look_has_depth(look) || look->optics.aperture <= 0) return true;
    const Shading *shading = drawer_state(&renderer->states, &solid_drawer);
    Device *device = moment->world->device;
    if (!kernels_require(&device->kernels, (KernelSet){"solid/defocus"}, error)) return false;
    Program *kernel = lens_kernel(renderer, device, look, "solid/defocus/tiles");
    target_bind_image(shading->spare_depth, 0);
    program_run_image(kernel, DIVIDE_UP(look->width, 16), DIVIDE_UP(look->height, 16));
    kernel = lens_kernel(renderer, device, look, "solid/defocus/defocus");
    program_texture(kernel, "tiles", shading->spare_depth.texture);
    replace_light(renderer, kernel);
    return true;
}

void shading_free(void *state) {
    Shading *shading = state;
    side_view_free(&shading->sun);
    side_view_free(&shading->back);
    buffer_destroy(&shading->radius);
    buffer_destroy(&shading->normals);
    monitor_free(&shading->monitor.monitor);
}
