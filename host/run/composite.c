#include "run/composite.h"

#include "run/layers.h"
#include "run/switching.h"

// One run in a picture.
typedef struct {
    Layer *layer;
    Look look;
    float weight;   // How much of it shows.
    bool hides;     // It has a sheet of the covers,
    uint32_t sheet; // and this is that.
    Canvas canvas;  // With no `light` if it has not been drawn.
} Shown;

// A picture that is being drawn.
typedef struct {
    Pictures *pictures;
    PictureSize size;
    Layer *top; // The layer whose picture it is.
    Look look;
    Shown shown[2 * (LAYERS_MOST + 1)];
    size_t count;
    Markers markers;
} Composite;

// The moment that the top layer shows may be before its latest step, which others are behind.
static void add_run(Composite *composite, Layer *layer, float weight) {
    if (weight <= 0) return;
    Look look = composite->look;
    if (layer != composite->top) {
        look = pictures_begin(layer, look.width, look.height, !look.never_waits);
        double pace = layer->setup.settings.simulation.speed /
                      composite->top->setup.settings.simulation.speed;
        look.format = composite->look.format;
        look.frame_seconds = pace * composite->look.frame_seconds;
        look.early = CLAMP(pace * composite->look.early - layer->owed, 0, layer->world->inputs.dt);
        if (composite->look.early == 0) look.early = 0;
    }
    composite->shown[composite->count++] = (Shown){layer, look, weight};
}

static void list_shown(Composite *composite) {
    Layers all = layers_all(composite->top);
    bool has_solo = false;
    array_each (layer, &all) has_solo |= (*layer)->setup.settings.layer.solo;
    array_each (each, &all) {
        Layer *layer = *each;
        const Settings *settings = &layer->setup.settings;
        if (settings->layer.mute || (has_solo && !settings->layer.solo)) continue;
        float progress = switching_progress(&layer->switching);
        add_run(composite, layer, settings->layer.opacity * progress);
        add_run(composite, layer->switching.leaving, settings->layer.opacity * (1 - progress));
    }
    layers_free(&all);
}

static bool add_markers(Composite *composite, const Shown *shown, Error *error) {
    bool is_hidden = shown->look.never_waits && composite->pictures->hides_markers;
    if (!shown->look.render.markers || !shown->layer->name || is_hidden) return true;
    Markers *markers = &composite->markers;
    size_t first = markers->count;
    bool ok =
        world_call_hook(shown->layer->world, HOOK_MARKERS, (HookCall){.markers = markers}, error);
    const Settings *settings = &shown->layer->setup.settings;
    for (Marker *marker = markers->items + first; first < markers->count; first++, marker++) {
        for (int c = 0; c < 3; c++)
            marker->position[c] =
                marker->position[c] * settings->layer.scale + settings->layer.position[c];
        marker->radius *= settings->layer.scale;
    }
    if (!ok) error->kind = ERROR_IN_BEHAVIOUR;
    return ok;
}

// A fault in the code of any layer but the top one stops that layer, and leaves it out.
static bool survive(const Composite *composite, Shown *shown, Error *own, Error *error) {
    shown->canvas = (Canvas){0};
    if (shown->layer != composite->top && own->kind == ERROR_IN_BEHAVIOUR)
        return !layer_fault(shown->layer, own);
    error_merge(error, own);
    return false;
}

static bool draw_canvas(Composite *composite, Shown *shown, Error *error) {
    LayerDrawing *drawing = shown->layer->drawing;
    Renderer *renderer = &drawing->renderers[composite->size];
    drawing->lately_used = composite->count == 1 ? renderer : NULL;
    drawing->lately_waited = !shown->look.never_waits;
    Error own;
    own.count = 0;
    const World *world = shown->layer->world;
    bool ok = renderer_draw(renderer, &drawing->marks, world, &shown->look, &shown->canvas, &own) &&
              add_markers(composite, shown, &own);
    return ok || survive(composite, shown, &own, error);
}

// A run that is fading out is seen through a camera of its own, so it hides nothing, and is not
// hidden.
static bool draw_stack(Composite *composite, Canvas *canvas, Error *error) {
    Stack *stack = &composite->pictures->stacks[composite->size];
    Device *device = composite->top->device;
    Shown *first = composite->shown, *end = first + composite->count;
    uint32_t sheets = 0, filled = 0;
    for (Shown *shown = first; shown < end; shown++) {
        const Style *style = look_style(&shown->look);
        shown->hides = shown->layer->name && (style->has_depth || style->is_translucent);
        if (shown->hides) sheets++;
    }
    if (!stack_reserve(stack, device, &composite->look, sheets, error)) return false;
    for (Shown *shown = first; shown < end; shown++) {
        if (!shown->hides) continue;
        if (!draw_canvas(composite, shown, error)) return false;
        if (!shown->canvas.light) continue;
        shown->sheet = filled++;
        stack_cover(stack, device, shown->sheet, shown->canvas, shown->weight,
                    shown->layer->setup.settings.layer.scale);
    }
    *canvas = (Canvas){stack->sum.texture, .exposure = 1};
    bool is_first = true;
    for (Shown *shown = first; shown < end; shown++) {
        Covers covers = {stack->sheets, shown->layer->name ? filled : 0,
                         shown->layer->setup.settings.layer.scale};
        shown->look.covers = covers;
        if (!shown->hides && !draw_canvas(composite, shown, error)) return false;
        if (!shown->canvas.light) continue;
        stack_add(stack, device, shown->canvas, shown->weight, shown->hides ? covers : (Covers){0},
                  shown->sheet, is_first);
        is_first = false;
        if (shown->canvas.depth)
            canvas->depth = shown->canvas.depth;
        else
            canvas->glow = MIN(canvas->glow + shown->weight, 1);
        canvas->is_translucent |= shown->canvas.is_translucent;
    }
    if (is_first) stack_clear(stack, device);
    if (canvas->glow > 0) canvas->is_translucent = false;
    return true;
}

// The background and the bloom of a run that is fading out give way as it does.
static Look look_of_picture(const Composite *composite) {
    Look look = composite->look;
    look.camera = composite->top->setup.settings.camera;
    const Switching *switching = &composite->top->switching;
    if (!switching->leaving) return look;
    const RenderSettings *old = &switching->leaving->setup.settings.render;
    float share = 1 - switching_progress(switching);
    look.render.bloom += share * (old->bloom - look.render.bloom);
    for (int c = 0; c < 3; c++)
        look.render.background[c] += share * (old->background[c] - look.render.background[c]);
    return look;
}

static bool check_drawn(Composite *composite, Error *error) {
    bool is_provisional = false;
    for (Shown *shown = composite->shown; shown < composite->shown + composite->count; shown++) {
        Renderer *renderer = &shown->layer->drawing->renderers[composite->size];
        is_provisional |= renderer->raster.used_stand_in;
        Error own;
        own.count = 0;
        bool is_sound = !shown->canvas.light || renderer_check(renderer, shown->layer->world,
                                                               !shown->look.never_waits, &own);
        if (!is_sound && !survive(composite, shown, &own, error)) return false;
    }
    if (composite->look.never_waits) composite->pictures->is_provisional = is_provisional;
    return true;
}

const DrawnPicture *composite_draw(Pictures *pictures, PictureSize size, Layer *layer,
                                   const Look *look, Error *error) {
    Composite composite = {pictures, size, layer, *look};
    list_shown(&composite);
    Shown *only = composite.shown;
    bool is_plain = composite.count == 1 && only->layer == layer && only->weight == 1;
    if (is_plain && pictures->stacks[size].targets.width && !layer->setup.layers.count)
        stack_free(&pictures->stacks[size]);
    Canvas canvas = {0};
    bool ok =
        is_plain ? draw_canvas(&composite, only, error) : draw_stack(&composite, &canvas, error);
    const DrawnPicture *picture = NULL;
    if (ok) {
        Look whole = look_of_picture(&composite);
        picture = compositor_compose(&pictures->compositors[size], layer->device,
                                     is_plain ? only->canvas : canvas, &composite.markers, &whole);
    }
    array_free(&composite.markers);
    return ok && check_drawn(&composite, error) ? picture : NULL;
}
