#include "run/pictures.h"

#include "run/composite.h"

#include <math.h>

LayerDrawing *layer_drawing_new(void) {
    return memory_new(sizeof(LayerDrawing));
}

void layer_drawing_free(LayerDrawing *drawing) {
    for (int size = 0; size < PICTURE_SIZES; size++) renderer_free(&drawing->renderers[size]);
    drawers_free_marks(&drawing->marks);
    measurement_free(&drawing->counting);
    free(drawing);
}

void pictures_count_non_finite(const Layer *layer, bool wait) {
    array_each (other, &layer->setup.layers) pictures_count_non_finite(*other, wait);
    LayerDrawing *drawing = layer->drawing;
    const World *world = layer->world;
    if (drawing->counted_at != world->changes && (wait || !drawing->counting.readback.fence)) {
        measurement_start(&drawing->counting, world->particles, NULL);
        drawing->counted_at = world->changes;
    }
    Statistics stats;
    if (!measurement_collect(&drawing->counting, wait, &stats)) return;
    if (stats.non_finite && !drawing->non_finite_count) {
        messages_notice(world->messages,
                        "%u of %u particles are not finite (NaN or infinity), and are not drawn",
                        stats.non_finite, stats.finite + stats.non_finite);
        drawing->has_new_non_finite = true;
    }
    drawing->non_finite_count = stats.non_finite;
}

void pictures_place(const Layer *layer, double point[3]) {
    const Settings *settings = &layer->setup.settings;
    for (int c = 0; c < 3; c++)
        point[c] = point[c] * settings->layer.scale + settings->layer.position[c];
}

// `width` and `height` are 0 for the size of saved pictures. A layer is moved by moving the camera
// the other way.
static Look look_of(const Layer *layer, uint32_t width, uint32_t height) {
    const Settings *settings = &layer->setup.settings;
    Look look = settings_look(settings, width, height);
    for (int c = 0; c < 3; c++) {
        look.camera.position[c] =
            (look.camera.position[c] - settings->layer.position[c]) / settings->layer.scale;
        look.camera.target[c] =
            (look.camera.target[c] - settings->layer.position[c]) / settings->layer.scale;
    }
    look.frame_seconds = settings->simulation.speed / 60;
    drawers_each (drawer, adjust_look) drawer->adjust_look(&look);
    return look;
}

Look pictures_begin(const Layer *layer, uint32_t width, uint32_t height, bool wait) {
    LayerDrawing *drawing = layer->drawing;
    if (drawing->jumps != layer->jumps) {
        for (int size = 0; size < PICTURE_SIZES; size++) renderer_forget(&drawing->renderers[size]);
        drawing->jumps = layer->jumps;
    }
    if (wait) pictures_count_non_finite(layer, true);
    Look look = look_of(layer, width, height);
    look.never_waits = !wait;
    look.any_non_finite = drawing->non_finite_count > 0;
    return look;
}

static PictureSize size_for_file(const Pictures *pictures, const Look *look) {
    const Targets *window = &pictures->compositors[SIZE_OF_WINDOW].targets;
    bool is_same = window->width == look->width && window->height == look->height;
    return is_same ? SIZE_OF_WINDOW : SIZE_OF_OTHER_FILES;
}

static bool reserve(Pictures *pictures, PictureSize size, const Layer *layer, const Look *look,
                    Error *error) {
    Compositor *compositor = &pictures->compositors[size];
    if (renderer_reserve(&layer->drawing->renderers[size], layer->world, look, error))
        return compositor_reserve(compositor, layer->device, look, error);
    compositor_free(compositor);
    return false;
}

static const DrawnPicture *draw(Pictures *pictures, PictureSize size, Layer *layer,
                                const Look *look, Error *error) {
    if (!reserve(pictures, size, layer, look, error)) return NULL;
    return composite_draw(pictures, size, layer, look, error);
}

bool pictures_reserve_file(Pictures *pictures, const Layer *layer, Error *error) {
    array_each (other, &layer->setup.layers)
        if (!pictures_reserve_file(pictures, *other, error)) return false;
    Look look = look_of(layer, 0, 0);
    return reserve(pictures, size_for_file(pictures, &look), layer, &look, error);
}

const DrawnPicture *pictures_draw(Pictures *pictures, Layer *layer, Shot shot, Error *error) {
    Look look = pictures_begin(layer, shot.width, shot.height, true);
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
    Renderer *renderer = &layer->drawing->renderers[SIZE_OF_OTHER_FILES];
    size_t pixels = (size_t)renderer->targets.width * renderer->targets.height;
    if (pixels <= 1 << 25 || pictures_need_same_size(layer)) return;
    array_each (other, &layer->setup.layers) pictures_trim(pictures, *other);
    renderer_free(renderer);
    stack_free(&pictures->stacks[SIZE_OF_OTHER_FILES]);
    compositor_free(&pictures->compositors[SIZE_OF_OTHER_FILES]);
}

bool pictures_reserve_window(Pictures *pictures, const Layer *layer, Error *error) {
    Look look = look_of(layer, 0, 0);
    return reserve(pictures, SIZE_OF_WINDOW, layer, &look, error);
}

bool pictures_draw_window(Pictures *pictures, Layer *layer, uint32_t width, uint32_t height,
                          Error *error) {
    Look look = pictures_begin(layer, width, height, false);
    look.early = pictures->window_lag * layer->world->inputs.dt;
    if (pictures->window_frame_seconds > 0) look.frame_seconds = pictures->window_frame_seconds;
    pictures->is_provisional = false;
    return draw(pictures, SIZE_OF_WINDOW, layer, &look, error) ? true : layer_fault(layer, error);
}

bool pictures_check_window(Layer *layer, Error *error) {
    array_each (other, &layer->setup.layers) pictures_check_window(*other, &(Error){0});
    if (renderer_check(&layer->drawing->renderers[SIZE_OF_WINDOW], layer->world, true, error))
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
    array_each (other, &layer->setup.layers) keeps |= pictures_need_same_size(*other);
    return keeps;
}

// Draws the present moment at the size of files and at the window's, though nothing shows it.
static void follow(const Pictures *pictures, Layer *layer, bool window_waits, Need need) {
    LayerDrawing *drawing = layer->drawing;
    Look look = pictures_begin(layer, 0, 0, !window_waits);
    PictureSize size = size_for_file(pictures, &look);
    renderer_follow(&drawing->renderers[size], &drawing->marks, layer->world, &look, need);
    Renderer *window = &drawing->renderers[SIZE_OF_WINDOW];
    if (size == SIZE_OF_WINDOW || !window->targets.width) return;
    look.width = window->targets.width;
    look.height = window->targets.height;
    // A window that is waiting finishes frames of its own.
    renderer_follow(window, &drawing->marks, layer->world, &look, window_waits ? NEED_LIGHT : need);
}

// The picture after this step is taken to be of the same size as the last.
static PassPartner find_partner(Layer *layer) {
    Renderer *renderer = layer->drawing->lately_used;
    PassPartner partner = {0};
    layer->drawing->lately_used = NULL;
    if (!renderer || !renderer->targets.width || layer->setup.layers.count || layer->leader)
        return partner;
    Look look = pictures_begin(layer, renderer->targets.width, renderer->targets.height, false);
    look.never_waits = !layer->drawing->lately_waited;
    drawers_each (drawer, join_step) {
        if (!partner.run) partner = drawer->join_step(renderer, layer->world, &look);
    }
    return partner;
}

void pictures_before_step(Pictures *pictures, Layer *layer, PicturesAhead ahead) {
    World *world = layer->world;
    DrawerStates *marks = &layer->drawing->marks;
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
        Need need = drawer->need(drawer_marks(marks, drawer), world, &forecast);
        most = MAX(most, need);
    }
    if (most != NEED_NOTHING) follow(pictures, layer, ahead.window_waits, most);

    bool looks_within = false;
    drawers_each (drawer, mark)
        looks_within |= drawer->mark(drawer_marks(marks, drawer), world, &forecast);
    bool shows_end = ahead.steps == 1 && !looks_within;
    world->partner = shows_end ? find_partner(layer) : (PassPartner){0};
}

bool pictures_pick(Layer *layer, const float at[2], uint32_t width, uint32_t height, uint32_t *id,
                   Error *error) {
    Look look = pictures_begin(layer, width, height, true);
    return renderer_pick(&layer->drawing->renderers[SIZE_OF_WINDOW], layer->world, &look, at[0],
                         at[1], id, error);
}

bool pictures_bound(const Layer *layer, double min[3], double max[3]) {
    return drawers_bound(layer->world, min, max);
}

void pictures_report(const Layer *layer, struct cJSON *reply) {
    for (int size = 0; size < PICTURE_SIZES; size++) {
        DrawerStates *states = &layer->drawing->renderers[size].states;
        drawers_each (drawer, report) drawer->report(drawer_state(states, drawer), reply);
    }
}

void pictures_free(Pictures *pictures) {
    for (int size = 0; size < PICTURE_SIZES; size++) {
        stack_free(&pictures->stacks[size]);
        compositor_free(&pictures->compositors[size]);
    }
}
