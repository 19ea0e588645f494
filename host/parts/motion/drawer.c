// The light of one frame, gathered over time and over the lens. Motion blur and trails are both
// made by drawing the particles at several moments: the first takes the mean, and the second the
// brightest. Depth of field takes the mean too, where it cannot be had from one drawing.
#include "parts/motion/marks.h"
#include "render/renderer.h"

#include <math.h>
#include <string.h>

enum { MOST_DRAWINGS = 64 };
// Trails are drawn from when this many times `render.trails` is left, and so fade to a thousandth.
static const double TRAIL_LIVES = 3;

extern const Drawer motion_drawer;

static const SettingRow settings[] = {
    {"0",
     SETTING_SAVED,
     {"render.trails", .help = "Seconds in which a trail fades to a tenth", PARAM_FLOAT(1),
      PARAM_ONLY(0, MOST_TIME), PARAM_SLIDER(0, 2)},
     .after = "render.bloom"},
    {"0",
     SETTING_SAVED,
     {"render.aperture", .help = "The width of the lens, for depth of field", PARAM_FLOAT(1),
      PARAM_ONLY(0, 1e9), PARAM_SLIDER(0, 0.5)},
     .after = "render.clarity"},
    {"0",
     SETTING_SAVED,
     {"render.focus", .help = "The depth that is sharp; 0 for the camera's target", PARAM_FLOAT(1),
      PARAM_ONLY(0, 1e15), PARAM_SLIDER(0, 10)},
     .after = "render.aperture"},
    {"0",
     SETTING_SAVED,
     {"render.shutter", .help = "Motion blur, as a share of a frame", PARAM_FLOAT(1),
      PARAM_ONLY(0, 1), PARAM_SLIDER(0, 1)},
     .after = "render.focus"},
    {0},
};

// The drawer's state in a renderer.
typedef struct {
    Target trails; // The light of earlier moments.
    Target sum;    // Of the drawings in a blur.
    float trail;   // How much of `trails` is in the renderer's canvas.
    Camera camera; // Of that canvas.
} Motion;

// The drawing of one frame.
typedef struct {
    Renderer *renderer;
    Motion *motion;
    Marks *marks;
    const World *world;
    const Look *look;
    double span; // As marks_span gives.
    double now;  // The time of the latest step.
} Exposure;

static float trail_seconds(const Look *look) {
    return look_setting(look, "render.trails");
}

static float shutter_share(const Look *look) {
    return look_setting(look, "render.shutter");
}

static bool has_trails(const Look *look) {
    return trail_seconds(look) > 0;
}

static void set_optics(Look *look) {
    look->optics.aperture = look_setting(look, "render.aperture");
    look->optics.focus = look_setting(look, "render.focus");
}

// Whether depth of field takes a drawing from each of many points of the lens. The compute
// rasteriser spreads glowing dots as it draws them, and a canvas with depth is blurred afterwards.
static bool needs_lens_points(const World *world, const Look *look) {
    if (look->optics.aperture <= 0 || look_has_depth(look)) return false;
    return world->behaviour->shader->outline.custom_draw || !look_style(look)->frame_words;
}

static void want_targets(Renderer *renderer, const World *world, const Look *look) {
    Motion *motion = drawer_state(&renderer->states, &motion_drawer);
    if (has_trails(look)) targets_want(&renderer->targets, &motion->trails, GL_RGBA16F);
    if (shutter_share(look) > 0 || needs_lens_points(world, look))
        targets_want(&renderer->targets, &motion->sum, GL_RGBA32F);
}

// How many times a frame can afford to draw the particles. A file can wait longer than a window.
static int most_drawings(const Exposure *exposure, bool is_for_file) {
    const Look *look = exposure->look;
    const World *world = exposure->world;
    double share = world->device->gpu->software ? 1.0 / 16 : 1;
    if (look_has_depth(look)) share /= 4;
    if (is_for_file) share *= 8;
    if (drawers_show_more(world)) share /= 4; // A volume costs more for each pixel.
    double by_count = 0x1p24 / MAX(world->particles->count, 1);
    double by_pixels = 0x1p26 / look->width / look->height;
    return (int)CLAMP(share * fmin(by_count, by_pixels), 1, MOST_DRAWINGS);
}

// How many moments within so many seconds leave no gap of over a pixel.
static double moments_in(const Exposure *exposure, double seconds) {
    return ceil(seconds * marks_fastest(exposure->marks, exposure->world, exposure->look) - 1e-6);
}

static bool draw_at(const Exposure *exposure, const Look *look, double time, double scatter,
                    Error *error) {
    const World *world = exposure->world;
    WorldMoment moment = moment_now(world);
    profile_mark(&world->device->profile, WORK_DRAW);
    Look then = *look;
    if (time < exposure->now && exposure->span > 0) {
        double early = exposure->now - time;
        moment = marks_go_back(exposure->marks, world, look, early, scatter);
        Camera start = camera_path_start(&exposure->marks->cameras, look, exposure->span);
        then.camera = camera_between(&look->camera, &start, early / exposure->span);
    }
    return renderer_draw_moment(exposure->renderer, &moment, &then, error);
}

// `to` becomes the sum, or the brighter, of two targets with their weights.
static void fold(const Exposure *exposure, Target to, Target a, float weight_a, Target b,
                 float weight_b, bool brighter) {
    Program *kernel = kernels_get(&exposure->world->device->kernels, "motion/fold");
    program_texture(kernel, "added", a.texture);
    program_texture(kernel, "old", b.texture);
    target_bind_image(to, 0);
    program_floats(kernel, "weights", 2, (float[]){weight_a, weight_b});
    program_uint(kernel, "brighter", brighter);
    program_run_image(kernel, exposure->look->width, exposure->look->height);
}

static float fade(const Look *look, double seconds) {
    return (float)pow(0.1, seconds / trail_seconds(look));
}

// The last frame becomes the trails, and the moments between it and this one are added to them.
static bool extend_trails(const Exposure *exposure, const Look *look, double time, Error *error) {
    Renderer *renderer = exposure->renderer;
    Motion *motion = exposure->motion;
    SWAP(renderer->light, motion->trails);
    motion->trail = fade(look, time - renderer->shown.time);
    double gap = time - fmax(renderer->shown.time, exposure->now - exposure->span);
    int count = most_drawings(exposure, false);
    if (count > 1) count = gap > 0 ? (int)fmin(moments_in(exposure, gap), count) : 1;
    for (int i = 1; i < count; i++) {
        double age = gap * i / count;
        if (!draw_at(exposure, look, time - age, 0, error)) return false;
        fold(exposure, motion->trails, renderer->light, fade(look, age), motion->trails,
             motion->trail, true);
        motion->trail = 1;
    }
    return true;
}

// Points lie evenly over the lens, along a spiral.
static void choose_lens_point(float aperture, int index, int count, float point[2]) {
    float radius = 0.5F * aperture * sqrtf(((float)index + 0.5F) / (float)count);
    point[0] = radius * cosf(2.3999632F * (float)index);
    point[1] = radius * sinf(2.3999632F * (float)index);
}

// The mean over the time for which the shutter is open, which ends at `time`.
static bool draw_frame(const Exposure *exposure, Look look, double time, Error *error) {
    Renderer *renderer = exposure->renderer;
    Target sum = exposure->motion->sum;
    double open = exposure->span > 0 ? shutter_share(&look) * look.frame_seconds : 0;
    double wanted = open > 0 ? moments_in(exposure, open) : 0;
    int most = most_drawings(exposure, !look.never_waits);
    bool over_lens = most > 1 && needs_lens_points(exposure->world, exposure->look);
    int count = over_lens ? most : (int)CLAMP(wanted, 1, most);
    // With too few moments, a glow hides the gaps by giving each particle a moment of its own.
    double scatter = wanted > count && !look_has_depth(&look) ? open / count : 0;
    for (int i = 0; i < count; i++) {
        if (over_lens)
            choose_lens_point(exposure->look->optics.aperture, i, count, look.optics.point);
        if (!draw_at(exposure, &look, time - open * (count - i - 0.5) / count, scatter, error))
            return false;
        if (count > 1)
            fold(exposure, i + 1 < count ? sum : renderer->light, renderer->light, 1 / (float)count,
                 sum, i ? 1.0F : 0, false);
    }
    return true;
}

static bool expose(Renderer *renderer, void *marks, const World *world, const Look *look,
                   Error *error) {
    Motion *motion = drawer_state(&renderer->states, &motion_drawer);
    if (motion->trails.texture || motion->sum.texture) {
        if (!kernels_require(&world->device->kernels, (KernelSet){"motion"}, error)) return false;
    }
    Exposure exposure = {renderer,          motion, marks, world, look, marks_span(marks, world),
                         world->clock->time};
    double time = exposure.now - fmin(look->early, exposure.span);
    Look each = *look; // Of each drawing.
    if (needs_lens_points(world, look)) each.optics.aperture = 0;

    // NOLINTNEXTLINE: any change of its bits counts.
    bool turned = memcmp(&motion->camera, &look->camera, sizeof(Camera)) != 0;
    bool goes_on =
        renderer->is_drawn && has_trails(look) && world->clock->step >= renderer->shown.step;
    bool ok = true;
    if (goes_on && time > renderer->shown.time)
        ok = extend_trails(&exposure, &each, time, error);
    else if (!goes_on || turned)
        motion->trail = 0;
    if (ok) ok = draw_frame(&exposure, each, time, error);
    marks_finish(marks);
    if (ok && motion->trail > 0)
        fold(&exposure, renderer->light, motion->trails, motion->trail, renderer->light, 1, true);
    renderer->shown = (Clock){world->clock->step, time};
    motion->camera = look->camera;
    return ok;
}

// Whether the next picture is near enough for this step to show in its trails or its blur.
static bool step_will_show(const World *world, const Forecast *forecast) {
    const Look *look = forecast->look;
    if (!has_trails(look) && shutter_share(look) <= 0) return false;
    double trail_steps = TRAIL_LIVES * trail_seconds(look) / world->inputs.dt;
    return (double)forecast->steps <= trail_steps + (double)forecast->stride;
}

// Trails and blur follow the particles in straight lines, one for each stride.
static bool starts_line(const Marks *marks, const World *world, const Forecast *forecast) {
    if (forecast->between_steps) return true;
    if (!step_will_show(world, forecast)) return false;
    return world->clock->step % forecast->stride == 0 || marks_span(marks, world) <= 0;
}

static Need need(const void *marks, const World *world, const Forecast *forecast) {
    bool extends_trails = has_trails(forecast->look) && step_will_show(world, forecast) &&
                          starts_line(marks, world, forecast);
    return extends_trails ? NEED_LIGHT : NEED_NOTHING;
}

static bool mark(void *block, const World *world, const Forecast *forecast) {
    Marks *marks = block;
    bool shows = forecast->between_steps || step_will_show(world, forecast);
    camera_path_note(&marks->cameras, &forecast->look->camera, world->clock->time);
    if (!shows) marks->is_marked = false;
    if (starts_line(marks, world, forecast)) marks_set(marks, world);
    return shows;
}

static void free_marks(void *marks) {
    marks_free(marks);
}

const Drawer motion_drawer = {
    .settings = settings,
    .adjust_look = set_optics,
    .state_size = sizeof(Motion),
    .marks_size = sizeof(Marks),
    .free_marks = free_marks,
    .want_targets = want_targets,
    .expose = expose,
    .need = need,
    .keeps_light = has_trails,
    .mark = mark,
};
