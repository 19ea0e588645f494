#include "run/pictures.h"

#include <math.h>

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

// `width` and `height` are 0 for the size of saved pictures.
static Look look_of(const Layer *layer, uint32_t width, uint32_t height) {
    Look look = settings_look(&layer->setup.settings, width, height);
    look.camera = layer->shared->camera;
    look.frame_seconds = layer->shared->speed / 60;
    drawers_each (drawer, adjust_look) drawer->adjust_look(&look);
    return look;
}

static Look begin_picture(Pictures *pictures, const Layer *layer, uint32_t width, uint32_t height,
                          bool wait) {
    if (pictures->jumps != layer->jumps) {
        for (int size = 0; size < PICTURE_SIZES; size++)
            renderer_forget(&pictures->renderers[size]);
        pictures->jumps = layer->jumps;
    }
    if (wait) pictures_count_non_finite(pictures, layer->world, true);
    Look look = look_of(layer, width, height);
    look.never_waits = !wait;
    look.any_non_finite = pictures->non_finite_count > 0;
    return look;
}

static PictureSize size_for_file(const Pictures *pictures, const Look *look) {
    const Targets *window = &pictures->renderers[SIZE_OF_WINDOW].targets;
    bool is_same = window->width == look->width && window->height == look->height;
    return is_same ? SIZE_OF_WINDOW : SIZE_OF_OTHER_FILES;
}

static bool reserve(Pictures *pictures, PictureSize size, const Layer *layer, const Look *look,
                    Error *error) {
    Compositor *compositor = &pictures->compositors[size];
    if (renderer_reserve(&pictures->renderers[size], layer->world, look, error))
        return compositor_reserve(compositor, layer->device, look, error);
    compositor_free(compositor);
    return false;
}

// From the world to a canvas, and from that to a picture. Null on failure.
static const DrawnPicture *draw(Pictures *pictures, PictureSize size, Layer *layer,
                                const Look *look, Error *error) {
    Renderer *renderer = &pictures->renderers[size];
    pictures->lately_used = renderer;
    pictures->lately_waited = !look->never_waits;
    Canvas canvas;
    if (!reserve(pictures, size, layer, look, error)) return NULL;
    if (!renderer_draw(renderer, &pictures->marks, layer->world, look, &canvas, error)) return NULL;

    Markers markers = {0};
    bool ok = true;
    if (look->render.markers)
        ok = world_call_hook(layer->world, HOOK_MARKERS, (HookCall){.markers = &markers}, error);
    const DrawnPicture *picture =
        compositor_compose(&pictures->compositors[size], layer->device, canvas, &markers, look);
    array_free(&markers);
    if (!ok) {
        error->kind = ERROR_IN_BEHAVIOUR;
        return NULL;
    }
    return renderer_check(renderer, layer->world, !look->never_waits, error) ? picture : NULL;
}

bool pictures_reserve_file(Pictures *pictures, const Layer *layer, Error *error) {
    Look look = look_of(layer, 0, 0);
    return reserve(pictures, size_for_file(pictures, &look), layer, &look, error);
}

const DrawnPicture *pictures_draw(Pictures *pictures, Layer *layer, Shot shot, Error *error) {
    Look look = begin_picture(pictures, layer, shot.width, shot.height, true);
    look.format = shot.format;
    look.early = shot.early;
    if (shot.frame_seconds > 0) look.frame_seconds = shot.frame_seconds;
    const DrawnPicture *picture =
        draw(pictures, size_for_file(pictures, &look), layer, &look, error);
    // The behaviour's own fault pauses the run. Any other only fails this picture.
    if (!picture && error->kind == ERROR_IN_BEHAVIOUR) layer_fault(layer, error);
    return picture;
}

void pictures_trim(Pictures *pictures, const Layer *layer) {
    Renderer *renderer = &pictures->renderers[SIZE_OF_OTHER_FILES];
    size_t pixels = (size_t)renderer->targets.width * renderer->targets.height;
    if (pixels <= 1 << 25 || pictures_need_same_size(layer)) return;
    renderer_free(renderer);
    compositor_free(&pictures->compositors[SIZE_OF_OTHER_FILES]);
}

bool pictures_reserve_window(Pictures *pictures, const Layer *layer, Error *error) {
    Look look = look_of(layer, 0, 0);
    return reserve(pictures, SIZE_OF_WINDOW, layer, &look, error);
}

bool pictures_draw_window(Pictures *pictures, Layer *layer, uint32_t width, uint32_t height,
                          Error *error) {
    Look look = begin_picture(pictures, layer, width, height, false);
    look.early = pictures->window_lag * layer->world->inputs.dt;
    if (pictures->window_frame_seconds > 0) look.frame_seconds = pictures->window_frame_seconds;
    const DrawnPicture *picture = draw(pictures, SIZE_OF_WINDOW, layer, &look, error);
    pictures->is_provisional = picture && pictures->renderers[SIZE_OF_WINDOW].raster.used_stand_in;
    return picture ? true : layer_fault(layer, error);
}

bool pictures_check_window(Pictures *pictures, Layer *layer, Error *error) {
    if (renderer_check(&pictures->renderers[SIZE_OF_WINDOW], layer->world, true, error))
        return true;
    return layer_fault(layer, error);
}

const DrawnPicture *pictures_shown(const Pictures *pictures) {
    return &pictures->compositors[SIZE_OF_WINDOW].pictures[IMAGE_OPAQUE];
}

bool pictures_need_same_size(const Layer *layer) {
    Look look = look_of(layer, 0, 0);
    bool keeps = false;
    drawers_each (drawer, keeps_light) keeps |= drawer->keeps_light(&look);
    return keeps;
}

// Draws the present moment at the size of files and at the window's, though nothing shows it.
static void follow(Pictures *pictures, Layer *layer, bool window_waits, Need need) {
    Look look = begin_picture(pictures, layer, 0, 0, !window_waits);
    PictureSize size = size_for_file(pictures, &look);
    renderer_follow(&pictures->renderers[size], &pictures->marks, layer->world, &look, need);
    Renderer *window = &pictures->renderers[SIZE_OF_WINDOW];
    if (size == SIZE_OF_WINDOW || !window->targets.width) return;
    look.width = window->targets.width;
    look.height = window->targets.height;
    // A window that is waiting finishes frames of its own.
    renderer_follow(window, &pictures->marks, layer->world, &look,
                    window_waits ? NEED_LIGHT : need);
}

// The picture after this step is taken to be of the same size as the last.
static PassPartner find_partner(Pictures *pictures, Layer *layer) {
    Renderer *renderer = pictures->lately_used;
    PassPartner partner = {0};
    pictures->lately_used = NULL;
    if (!renderer || !renderer->targets.width) return partner;
    Look look =
        begin_picture(pictures, layer, renderer->targets.width, renderer->targets.height, false);
    look.never_waits = !pictures->lately_waited;
    drawers_each (drawer, join_step) {
        if (!partner.run) partner = drawer->join_step(renderer, layer->world, &look);
    }
    return partner;
}

void pictures_before_step(Pictures *pictures, Layer *layer, PicturesAhead ahead) {
    World *world = layer->world;
    Look look = look_of(layer, 0, 0);
    bool is_shown = ahead.window_waits && size_for_file(pictures, &look) == SIZE_OF_WINDOW;
    Forecast forecast = {.look = &look,
                         .steps = ahead.steps,
                         .stride =
                             (uint64_t)CLAMP(round(look.frame_seconds / world->inputs.dt), 1, 1e6),
                         .between_steps = ahead.between_steps,
                         .has_frames = ahead.recording || is_shown};

    Need most = NEED_NOTHING;
    drawers_each (drawer, need) {
        Need need = drawer->need(drawer_marks(&pictures->marks, drawer), world, &forecast);
        most = MAX(most, need);
    }
    if (most != NEED_NOTHING) follow(pictures, layer, ahead.window_waits, most);

    bool looks_within = false;
    drawers_each (drawer, mark)
        looks_within |= drawer->mark(drawer_marks(&pictures->marks, drawer), world, &forecast);
    bool shows_end = ahead.steps == 1 && !looks_within;
    world->partner = shows_end ? find_partner(pictures, layer) : (PassPartner){0};
}

bool pictures_pick(Pictures *pictures, Layer *layer, const float at[2], uint32_t width,
                   uint32_t height, uint32_t *id, Error *error) {
    Look look = begin_picture(pictures, layer, width, height, true);
    return renderer_pick(&pictures->renderers[SIZE_OF_WINDOW], layer->world, &look, at[0], at[1],
                         id, error);
}

bool pictures_bound(const Layer *layer, double min[3], double max[3]) {
    return drawers_bound(layer->world, min, max);
}

void pictures_report(Pictures *pictures, struct cJSON *reply) {
    for (int size = 0; size < PICTURE_SIZES; size++) {
        DrawerStates *states = &pictures->renderers[size].states;
        drawers_each (drawer, report) drawer->report(drawer_state(states, drawer), reply);
    }
}

void pictures_free(Pictures *pictures) {
    for (int size = 0; size < PICTURE_SIZES; size++) {
        renderer_free(&pictures->renderers[size]);
        compositor_free(&pictures->compositors[size]);
    }
    drawers_free_marks(&pictures->marks);
    measurement_free(&pictures->counting);
}
