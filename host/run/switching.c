#include "run/switching.h"

#include "behaviour/locate.h"
#include "lib/path.h"
#include "run/layers.h"
#include "run/pictures.h"

#include <math.h>

static const double WINDOW_FADE = 0.5;
enum { MOST_HELD = 16 };

double switching_usual_fade(const Layer *layer) {
    const Settings *settings = &layer->shared->main->setup.settings;
    if (settings_is_given(settings, SETTING(timeline.fade))) return settings->timeline.fade;
    return layer->device->gpu->options.headless || layer->shared->paused ? 0 : WINDOW_FADE;
}

// The file of the latest behaviour that has been opened under a name, even by a path, or null.
static const char *find_opened(const Layer *layer, const char *name) {
    const Strings *opened = &layer->sources.opened;
    for (size_t i = opened->count; i-- > 0;) {
        char *stem = path_stem(opened->items[i]);
        bool is_it = string_is(stem, name) && path_is_file(opened->items[i]);
        free(stem);
        if (is_it) return opened->items[i];
    }
    return NULL;
}

bool switching_has_run(const Layer *layer, const char *target) {
    return string_is(target, SWITCH_BACK) || find_opened(layer, target);
}

// The caller frees the target.
static char *resolve(const Layer *layer, const char *target) {
    if (string_is(target, SWITCH_BACK)) return string_copy(layer->switching.previous);
    const char *opened = find_opened(layer, target);
    return string_copy(opened ? opened : target);
}

// The item of `held` that runs the behaviour at that path, or null.
static Layer **find_held(const Switching *switching, const char *path) {
    array_each (held, &switching->held)
        if (path_is_same((*held)->world->behaviour->path, path)) return held;
    return NULL;
}

static void drop_held(Switching *switching, Layer **held) {
    if (!held) return;
    layer_release(*held);
    array_remove(&switching->held, held);
}

static size_t held_bytes(const Switching *switching) {
    size_t bytes = 0;
    array_each (held, &switching->held) {
        bytes += state_copy_bytes(&(*held)->world->state);
        array_each (moment, &(*held)->history.moments) bytes += state_copy_bytes(&moment->state);
    }
    return bytes;
}

// Copies to rewind to go before any run does.
static void hold(Switching *switching, Layer *run, size_t budget) {
    drop_held(switching, find_held(switching, run->world->behaviour->path));
    if (state_copy_bytes(&run->world->state) > budget) return;
    array_push(&switching->held, layer_share(run));
    array_each (held, &switching->held)
        if (held_bytes(switching) > budget) history_clear(&(*held)->history);
    while (switching->held.count > MOST_HELD || held_bytes(switching) > budget)
        drop_held(switching, switching->held.items);
}

// The layers beside it, and how it is placed among them, belong to the layer and not to the run.
static bool return_to(Layer *layer, Layer **held, Layer *keeper, Error *error) {
    Switching *switching = &layer->switching;
    Plan plan = layer_plan(layer), earlier = layer_plan(*held);
    plan_return(&plan, &earlier);
    plan_free(&earlier);
    plan.setup.layers = layers_copy(&layer->setup.layers);
    array_each (setting, &layer->setup.settings.named.list)
        if (string_starts(setting->name, "layer.") ||
            string_is(setting->name, SETTING(timeline.fade)))
            settings_choose(
                &plan.setup.settings, setting->name,
                pairs_get(&layer->setup.settings.named.ranks[RANK_CHOSEN], setting->name), error);
    plan.world.inputs = (*held)->world->inputs;
    plan.can_be_undone = true;
    plan.keeper = keeper;
    Layer *run = plan.held = layer_share(*held);
    Pointer pointer = layer->shared->pointer;
    drop_held(switching, held);
    bool ok = layer_apply(layer, &plan, error);
    layer_point(layer, pointer);
    layer->hook_resizes = run->hook_resizes;
    layer_release(run);
    return ok;
}

static void begin_fade(Layer *layer, Layer *run, double seconds) {
    Switching *switching = &layer->switching;
    const Settings *settings = &layer->setup.settings;
    double steps = round(seconds * settings->simulation.speed / settings->simulation.dt);
    if (steps < 1) return;
    switching->leaving = layer_share(run);
    switching->fade_steps = (uint64_t)MIN(steps, 1e15);
    SWAP(layer->drawing, run->drawing); // With its trails.
}

bool switching_go(Layer *layer, const char *target, double seconds, Error *error) {
    Switching *switching = &layer->switching;
    char *resolved = resolve(layer, target);
    if (!resolved) return fail(error, "no other behaviour has run yet");
    char *path = locate_behaviour(resolved, &(Error){0});
    Layer **held = find_held(switching, path), *keeper = layer_new(layer->shared, NULL);
    keeper->jumps = layer->jumps;
    keeper->hook_resizes = layer->hook_resizes;
    Request request = {.target = resolved, .keeper = layer->world ? keeper : NULL};
    uint32_t shortages = layer->device->shortages;
    bool ok = layer->world && path_is_same(path, layer->world->behaviour->path);
    if (!ok) ok = held ? return_to(layer, held, keeper, error) : layer_open(layer, &request, error);
    // With no room for both, the new run may still fit in the old one's place.
    if (!ok && request.keeper && layer->device->shortages != shortages) {
        error->count = 0;
        ok = layer_open(layer, &(Request){.target = resolved}, error);
    }
    if (keeper->world) {
        hold(switching, keeper, layer->setup.settings.simulation.history);
        begin_fade(layer, keeper, seconds);
    }
    switching_cancel(switching);
    layer_release(keeper);
    free(path);
    free(resolved);
    return ok;
}

// The file of the behaviour that a target runs, or null. A scene is left in `scene`.
static char *find_behaviour(const char *target, Scene *scene) {
    if (!path_has_extension(target, ".ini")) return locate_behaviour(target, &(Error){0});
    const char *name = scene_read_target(scene, target, &(Error){0})
                           ? pairs_get(&scene->keys, KEY_BEHAVIOUR)
                           : NULL;
    return name ? locate_saved_behaviour(name, &(Error){0}) : NULL;
}

// Which program draws depends on the settings, which are known only once the parameters are.
static void start_first_frame(const Layer *layer, Behaviour *behaviour) {
    Scene scene = {0};
    char *target = resolve(layer, layer->switching.wanted);
    free(find_behaviour(target, &scene));
    Settings settings = settings_copy(&layer->setup.settings);
    settings_suggest_behaviour(&settings, behaviour, &(Error){0});
    settings_suggest(&settings, &scene.keys, scene.path, &(Error){0});
    Look look = settings_look(&settings, 0, 0);
    shader_start_first_frame(behaviour->shader, raster_program_kind(&look));
    settings_free(&settings);
    scene_free(&scene);
    free(target);
}

bool switching_prepare(Layer *layer, const char *target) {
    Switching *switching = &layer->switching;
    switching_cancel(switching);
    Scene scene = {0};
    char *resolved = resolve(layer, target),
         *path = resolved ? find_behaviour(resolved, &scene) : NULL;
    const Behaviour *running = layer->world ? layer->world->behaviour : NULL;
    bool is_at_hand = !scene.path && find_held(switching, path);
    if (path && running && !is_at_hand && !path_is_same(path, running->path)) {
        Watch files = {0};
        switching->arriving = plan_compile(layer->shared, &layer->setup.settings, running, path,
                                           NULL, &files, &(Error){0});
        watch_free(&files);
    }
    if (switching->arriving) switching->wanted = string_copy(target);
    scene_free(&scene);
    free(path);
    free(resolved);
    return switching->wanted;
}

bool switching_is_ready(Layer *layer) {
    Switching *switching = &layer->switching;
    Behaviour *arriving = switching->arriving;
    if (!arriving || !shader_wait(arriving->shader, 0)) return false;
    if (!switching->has_started_all) {
        switching->has_started_all = true;
        if (behaviour_finish(arriving, &(Error){0})) start_first_frame(layer, arriving);
        if (!shader_wait(arriving->shader, 0)) return false;
    }
    shader_finish(arriving->shader, &(Error){0});
    return true;
}

void switching_cancel(Switching *switching) {
    behaviour_destroy(switching->arriving);
    switching->arriving = NULL;
    switching->has_started_all = false;
    string_replace(&switching->wanted, NULL);
}

float switching_progress(const Switching *switching) {
    if (!switching->leaving) return 1;
    return (float)((double)switching->fade_done / (double)switching->fade_steps);
}

void switching_count_step(Layer *layer) {
    Switching *switching = &layer->switching;
    if (!switching->leaving) return;
    const Settings *own = &layer->setup.settings, *other = &switching->leaving->setup.settings;
    switching->leaving->owed +=
        own->simulation.dt / own->simulation.speed * other->simulation.speed;
    switching->fade_done++;
}

void switching_end_fade(Switching *switching) {
    Layer *run = switching->leaving;
    if (run) {
        if (run->world) layer_check(run, true, &(Error){0});
        recovery_forget(&run->recovery);
        layer_drawing_free(run->drawing);
        run->drawing = layer_drawing_new();
    }
    layer_release(run);
    switching->leaving = NULL;
    switching->fade_done = 0;
}

void switching_free(Switching *switching) {
    switching_cancel(switching);
    layer_release(switching->leaving);
    layers_free(&switching->held);
    free(switching->previous);
}
