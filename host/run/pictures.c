#include "run/pictures.h"

#include "parts/grids/figures.h"

#include <math.h>

// Trails are drawn from when this many times `render.trails` is left, and so fade to a thousandth.
static const double TRAIL_LIVES = 3;
// Nothing says how long a post pass remembers, so it is given this many frames before a picture.
enum { FEEDBACK_FRAMES = 240 };

void pictures_count_non_finite(Pictures *pictures, const World *world, bool wait) {
    if (pictures->counted_at != world->changes && (wait || !pictures->counting.readback.fence)) {
        measurement_start(&pictures->counting, world->particles, NULL);
        pictures->counted_at = world->changes;
    }
    Statistics stats;
    if (!measurement_collect(&pictures->counting, wait, &stats)) return;
    if (stats.non_finite && !pictures->non_finite_count)
        messages_notice(world->messages,
                        "%u of %u particles are not finite (NaN or infinity), and are not drawn",
                        stats.non_finite, stats.finite + stats.non_finite);
    pictures->non_finite_count = stats.non_finite;
}

static Look begin_picture(Pictures *pictures, const Run *run, uint32_t width, uint32_t height,
                          bool wait) {
    if (pictures->jumps != run->jumps) {
        renderer_forget(&pictures->window);
        renderer_forget(&pictures->other);
        pictures->jumps = run->jumps;
    }
    if (wait) pictures_count_non_finite(pictures, run->world, true);
    Look look = settings_look(&run->setup.settings, width, height);
    look.frame_seconds = run->setup.settings.simulation.speed / 60;
    look.never_waits = !wait;
    look.any_non_finite = pictures->non_finite_count > 0;
    return look;
}

bool pictures_draw_window(Pictures *pictures, Run *run, uint32_t width, uint32_t height,
                          Error *error) {
    Look look = begin_picture(pictures, run, width, height, false);
    look.early = pictures->window_lag * run->world->inputs.dt;
    if (pictures->window_frame_seconds > 0) look.frame_seconds = pictures->window_frame_seconds;
    pictures->lately_used = &pictures->window;
    pictures->lately_waited = false;
    return (renderer_draw(&pictures->window, run->world, &pictures->motion, &look, error) &&
            renderer_check(&pictures->window, run->world, false, error)) ||
           run_fault(run, error);
}

static Renderer *renderer_for_file(Pictures *pictures, const Look *look) {
    const Targets *window = &pictures->window.targets;
    return window->width == look->width && window->height == look->height ? &pictures->window
                                                                          : &pictures->other;
}

static void follow(Pictures *pictures, Run *run, Renderer *renderer, const Look *look,
                   bool feeds_back) {
    const Film *film = &renderer->film;
    if (film->exposed && film->shown.time == run->world->clock->time) return;
    renderer_follow(renderer, run->world, &pictures->motion, look, feeds_back, &(Error){0});
}

static void follow_all(Pictures *pictures, Run *run, PicturesAhead ahead, bool feeds_back) {
    Look look = begin_picture(pictures, run, 0, 0, !ahead.window_waits);
    Renderer *for_files = renderer_for_file(pictures, &look);
    follow(pictures, run, for_files, &look, feeds_back);
    look.width = pictures->window.targets.width;
    look.height = pictures->window.targets.height;
    if (for_files != &pictures->window && look.width)
        follow(pictures, run, &pictures->window, &look, feeds_back && !ahead.window_waits);
}

// The next picture is taken to be of the same size as the last.
static void offer_to_draw_early(Pictures *pictures, Run *run) {
    Renderer *renderer = pictures->lately_used;
    pictures->lately_used = NULL;
    if (!renderer || !renderer->targets.width || !fused_is_worth_trying(run->world)) return;
    Look look =
        begin_picture(pictures, run, renderer->targets.width, renderer->targets.height, false);
    look.never_waits = !pictures->lately_waited;
    fused_offer(&renderer->film.raster, run->world, &look);
}

void pictures_before_step(Pictures *pictures, Run *run, PicturesAhead ahead) {
    const Settings *settings = &run->setup.settings;
    World *world = run->world;
    // Trails and blur follow the particles in straight lines, one for each 1/60 s of playback.
    double dt = world->inputs.dt, trails = settings->render.trails;
    uint64_t stride = (uint64_t)CLAMP(round(settings->simulation.speed / 60 / dt), 1, 1e6);
    bool follows = (trails > 0 || settings->render.shutter > 0) &&
                   (double)ahead.steps <= TRAIL_LIVES * trails / dt + (double)stride;
    // Feedback comes from frames. Where no film or window is drawing any, they are drawn here.
    Look look = settings_look(settings, 0, 0);
    bool shown = ahead.window_waits && renderer_for_file(pictures, &look) == &pictures->window;
    if (world->behaviour->shader->outline.post_uses & USES_PREVIOUS && !ahead.recording && !shown &&
        ahead.steps <= FEEDBACK_FRAMES * stride && world->clock->step % stride == 0)
        follow_all(pictures, run, ahead, true);
    bool due = world->clock->step % stride == 0 || motion_span(&pictures->motion, world) <= 0;
    if (ahead.between_steps || (follows && due)) {
        if (follows && trails > 0) follow_all(pictures, run, ahead, false);
        motion_mark(&pictures->motion, world);
    } else if (!follows) {
        pictures->motion.marked = false;
    }
    world->partner = (PassPartner){0};
    if (ahead.steps == 1 && !ahead.between_steps && !follows) offer_to_draw_early(pictures, run);
}

bool pictures_reserve_file(Pictures *pictures, const Run *run, Error *error) {
    Look look = settings_look(&run->setup.settings, 0, 0);
    return renderer_reserve(renderer_for_file(pictures, &look), run->device, &look, error);
}

void pictures_trim(Pictures *pictures, const Run *run) {
    Renderer *other = &pictures->other;
    if ((size_t)other->targets.width * other->targets.height > 1 << 25 &&
        run->setup.settings.render.trails <= 0)
        renderer_free(other);
}

const Renderer *pictures_draw_shot(Pictures *pictures, Run *run, Shot shot, Error *error) {
    Look look = begin_picture(pictures, run, shot.width, shot.height, true);
    look.format = shot.format;
    look.early = shot.early;
    if (shot.frame_seconds > 0) look.frame_seconds = shot.frame_seconds;
    Renderer *renderer = renderer_for_file(pictures, &look);
    pictures->lately_used = renderer;
    pictures->lately_waited = true;
    if (renderer_draw(renderer, run->world, &pictures->motion, &look, error) &&
        renderer_check(renderer, run->world, true, error))
        return renderer;
    // A problem in a file is the behaviour's own fault. Any other only fails this picture.
    if (error->problems[0].file[0]) run_fault(run, error);
    return NULL;
}

const Renderer *pictures_draw_file(Pictures *pictures, Run *run, uint32_t width, uint32_t height,
                                   Error *error) {
    return pictures_draw_shot(pictures, run, (Shot){width, height}, error);
}

bool pictures_pick(Pictures *pictures, Run *run, const float at[2], uint32_t width, uint32_t height,
                   uint32_t *id, Error *error) {
    Look look = begin_picture(pictures, run, width, height, true);
    if (!run->world->particles->count) {
        Figures figures = figures_of(run->world);
        *id = figures_pick(&figures, &look, at[0], at[1]);
        return true;
    }
    return raster_pick(&pictures->window.film.raster, run->world, &look, at[0], at[1], id, error);
}

static DrawnPicture picture_of(const Renderer *renderer, ImageFormat format) {
    const Targets *targets = &renderer->targets;
    return (DrawnPicture){targets->of[TARGET_PICTURE + format], targets->width, targets->height,
                          format, renderer->framebuffer};
}

const DrawnPicture *pictures_draw(Pictures *pictures, Run *run, Shot shot, Error *error) {
    const Renderer *renderer = pictures_draw_shot(pictures, run, shot, error);
    if (!renderer) return NULL;
    pictures->drawn = picture_of(renderer, shot.format);
    return &pictures->drawn;
}

const DrawnPicture *pictures_shown(Pictures *pictures) {
    pictures->shown = picture_of(&pictures->window, IMAGE_OPAQUE);
    return &pictures->shown;
}

bool pictures_check_window(Pictures *pictures, Run *run, Error *error) {
    return renderer_check(&pictures->window, run->world, true, error) || run_fault(run, error);
}

bool pictures_reserve_window(Pictures *pictures, const Run *run, Error *error) {
    Look look = settings_look(&run->setup.settings, 0, 0);
    return renderer_reserve(&pictures->window, run->device, &look, error);
}

bool pictures_need_same_size(const Run *run) {
    return run->setup.settings.render.trails > 0;
}

bool pictures_bound(const Run *run, double min[3], double max[3]) {
    Figures figures = figures_of(run->world);
    figures_bound(&figures, min, max);
    return figures.count > 0;
}

void pictures_report(const Pictures *pictures, cJSON *reply) {
    cJSON_AddNumberToObject(reply, "fused_pictures",
                            (double)(pictures->window.film.raster.fused.pictures +
                                     pictures->other.film.raster.fused.pictures));
}

void pictures_free(Pictures *pictures) {
    renderer_free(&pictures->window);
    renderer_free(&pictures->other);
    motion_free(&pictures->motion);
    measurement_free(&pictures->counting);
}
