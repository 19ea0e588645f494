#include "render/film.h"

#include "parts/grids/figures.h"

#include <math.h>
#include <string.h>

enum { MOST_DRAWINGS = 64 };

typedef struct {
    Film *film;
    Targets *targets;
    World *world;
    Motion *motion;
    const Look *look;
    double span; // As motion_span gives.
    double now;  // The time of the latest step.
} Exposure;

unsigned film_targets(const Look *look) {
    const RenderSettings *render = &look->render;
    unsigned wanted = 1U << TARGET_LIGHT;
    if (look_is_solid(look))
        wanted |= 1U << TARGET_DEPTH | 1U << TARGET_SPARE | 1U << TARGET_SPARE_DEPTH;
    if (render->trails > 0) wanted |= 1U << TARGET_TRAILS;
    if (render->shutter > 0 || (render->aperture > 0 && !look_is_solid(look)))
        wanted |= 1U << TARGET_SUM;
    return wanted;
}

// How many times a frame can afford to draw the particles. A file can wait longer than a window.
static int most_drawings(const Exposure *exposure, bool is_for_file) {
    const Look *look = exposure->look;
    double share = (exposure->world->device->gpu->software ? 1.0 / 16 : 1) *
                   (look_is_solid(look) ? 0.25 : 1) * (is_for_file ? 8 : 1);
    if (figures_of(exposure->world).count) share /= 4; // A volume costs more for each pixel.
    double by_count = 0x1p24 / MAX(exposure->world->particles->count, 1);
    double by_pixels = 0x1p26 / look->width / look->height;
    return (int)CLAMP(share * fmin(by_count, by_pixels), 1, MOST_DRAWINGS);
}

// How many moments within so many seconds leave no gap of over a pixel.
static double moments_in(const Exposure *exposure, double seconds) {
    return ceil(seconds * motion_fastest(exposure->motion, exposure->world, exposure->look) - 1e-6);
}

static Canvas canvas_of(const Targets *targets) {
    return (Canvas){targets->of[TARGET_LIGHT], targets->of[TARGET_DEPTH]};
}

// Grids come after the particles are lit, since they give off their own light, and before the lens.
static bool draw_scene(Film *film, Targets *targets, World *world, const Look *look, Error *error) {
    bool solid = look_is_solid(look);
    if (!drawn_grids_are_all(world) &&
        (!raster_draw(&film->raster, world, look, canvas_of(targets), error) ||
         (solid && !shading_apply(&film->shading, targets, world, look, error))))
        return false;
    return drawn_grids_draw(&film->grids, world, look, canvas_of(targets), error) &&
           (!solid || shading_defocus(targets, world->device, look, error));
}

static bool draw_at(const Exposure *exposure, const Look *look, double time, double scatter,
                    Error *error) {
    Film *film = exposure->film;
    World *world = exposure->world;
    profile_mark(&world->device->profile, WORK_DRAW);
    if (time < exposure->now && exposure->span > 0)
        motion_go_back(exposure->motion, world, look, exposure->now - time, scatter);
    else
        motion_restore(exposure->motion, world, look);
    bool ok = draw_scene(film, exposure->targets, world, look, error);
    profile_mark(&world->device->profile, WORK_POST);
    return ok;
}

// `to` becomes the sum, or the brighter, of two targets with their weights.
static void fold(const Exposure *exposure, TargetName to, TargetName a, float weight_a,
                 TargetName b, float weight_b, bool brighter) {
    const Targets *targets = exposure->targets;
    Program *kernel = kernels_get(&exposure->world->device->kernels, "render/fold");
    program_texture(kernel, "added", targets->of[a]);
    program_texture(kernel, "old", targets->of[b]);
    targets_write(targets, 0, to);
    program_floats(kernel, "weights", 2, (float[]){weight_a, weight_b});
    program_uint(kernel, "brighter", brighter);
    program_run_image(kernel, targets->width, targets->height);
}

static float fade(const Look *look, double seconds) {
    return (float)pow(0.1, seconds / look->render.trails);
}

// The last frame becomes the trails, and the moments between it and this one are added to them.
static bool extend_trails(const Exposure *exposure, double time, Error *error) {
    Film *film = exposure->film;
    const Look *look = exposure->look;
    SWAP(exposure->targets->of[TARGET_LIGHT], exposure->targets->of[TARGET_TRAILS]);
    film->trail = fade(look, time - film->shown.time);
    double gap = time - fmax(film->shown.time, exposure->now - exposure->span);
    int count = most_drawings(exposure, false);
    if (count > 1) count = gap > 0 ? (int)fmin(moments_in(exposure, gap), count) : 1;
    for (int i = 1; i < count; i++) {
        double age = gap * i / count;
        if (!draw_at(exposure, look, time - age, 0, error)) return false;
        fold(exposure, TARGET_TRAILS, TARGET_LIGHT, fade(look, age), TARGET_TRAILS, film->trail,
             true);
        film->trail = 1;
    }
    return true;
}

// Points lie evenly over the lens, along a spiral.
static void choose_lens_point(Look *look, int index, int count) {
    float radius = 0.5F * look->render.aperture * sqrtf(((float)index + 0.5F) / (float)count);
    look->lens[0] = radius * cosf(2.3999632F * (float)index);
    look->lens[1] = radius * sinf(2.3999632F * (float)index);
}

// The mean over the time for which the shutter is open, which ends at `time`.
static bool draw_frame(const Exposure *exposure, double time, Error *error) {
    Look look = *exposure->look;
    double open = exposure->span > 0 ? look.render.shutter * look.frame_seconds : 0;
    double wanted = open > 0 ? moments_in(exposure, open) : 0;
    int most = most_drawings(exposure, !look.never_waits);
    bool over_lens = most > 1 && raster_needs_lens_points(exposure->world, &look);
    int count = over_lens ? most : (int)CLAMP(wanted, 1, most);
    // With too few moments, a glow hides the gaps by giving each particle a moment of its own.
    double scatter = wanted > count && !look_is_solid(&look) ? open / count : 0;
    for (int i = 0; i < count; i++) {
        if (over_lens) choose_lens_point(&look, i, count);
        if (!draw_at(exposure, &look, time - open * (count - i - 0.5) / count, scatter, error))
            return false;
        if (count > 1)
            fold(exposure, i + 1 < count ? TARGET_SUM : TARGET_LIGHT, TARGET_LIGHT,
                 1 / (float)count, TARGET_SUM, i ? 1.0F : 0, false);
    }
    return true;
}

bool film_expose(Film *film, Targets *targets, World *world, Motion *motion, const Look *look,
                 Error *error) {
    Exposure exposure = {
        film, targets, world, motion, look, motion_span(motion, world), world->clock->time};
    double time = exposure.now - fmin(look->early, exposure.span);
    // NOLINTNEXTLINE: any change of its bits counts.
    bool turned = memcmp(&film->camera, &look->camera, sizeof(Camera)) != 0;
    bool goes_on =
        film->exposed && look->render.trails > 0 && world->clock->step >= film->shown.step;
    bool ok = true;
    if (goes_on && time > film->shown.time)
        ok = extend_trails(&exposure, time, error);
    else if (!goes_on || turned)
        film->trail = 0;
    ok = ok && draw_frame(&exposure, time, error);
    motion_restore(motion, world, look);
    if (ok && film->trail > 0)
        fold(&exposure, TARGET_LIGHT, TARGET_TRAILS, film->trail, TARGET_LIGHT, 1, true);
    film->shown = (Clock){world->clock->step, time};
    film->camera = look->camera;
    film->exposed = ok;
    return ok;
}

void film_free(Film *film) {
    raster_free(&film->raster);
    shading_free(&film->shading);
    drawn_grids_free(&film->grids);
}
