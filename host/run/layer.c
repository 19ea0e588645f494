#include "run/layer.h"

#include "lib/number.h"
#include "lib/path.h"
#include "run/layer_private.h"
#include "run/layers.h"
#include "run/pictures.h"
#include "run/setup.h"
#include "run/switching.h"

#include <string.h>

Layer *layer_new(Shared *shared, const char *name) {
    Layer *layer = memory_new(sizeof *layer);
    if (!shared->main) shared->main = layer;
    layer->name = string_copy(name);
    layer->references = 1;
    layer->drawing = layer_drawing_new();
    layer->shared = shared;
    layer->device = shared->device;
    layer->messages = shared->messages;
    layer->setup.settings = settings_create();
    array_each (key, &shared->window_keys)
        settings_choose(&layer->setup.settings, key->name, key->value, &(Error){0});
    return layer;
}

static void sources_free(Sources *sources) {
    array_each (values, &sources->remembered) {
        free(values->path);
        pairs_free(&values->chosen);
        settings_free(&values->settings);
    }
    array_free(&sources->remembered);
    strings_free(&sources->opened);
    pairs_free(&sources->snapshot_code);
    watch_free(&sources->behaviour_files);
}

Layer *layer_share(Layer *layer) {
    layer->references++;
    return layer;
}

void layer_release(Layer *layer) {
    if (!layer || --layer->references) return;
    layer_drawing_free(layer->drawing);
    switching_free(&layer->switching);
    behaviour_destroy(layer->reloader.compiling);
    plans_free(&layer->undo.past);
    plans_free(&layer->undo.future);
    history_clear(&layer->history);
    recovery_forget(&layer->recovery);
    world_destroy(layer->world);
    if (layer->shared->feed.values == layer->recovered_feed) layer->shared->feed.values = NULL;
    free(layer->recovered_feed);
    setup_free(&layer->setup);
    sources_free(&layer->sources);
    free(layer->name);
    free(layer);
}

void layer_copy_to_history(Layer *layer, bool before_edit) {
    if (layer->cannot_rewind) return;
    const World *world = layer->world;
    size_t budget = layer->setup.settings.simulation.history,
           size = state_copy_bytes(&world->state);
    if (size > budget) {
        if (budget && !layer->told_of_history)
            messages_notice(
                layer->messages,
                "rewind is off: this state does not fit in the history budget of %s (--history)",
                number_bytes((double)budget).text);
        layer->told_of_history |= budget > 0;
        return;
    }
    Moment now = {world->state, world->clock->step, path_real(world->behaviour->path), before_edit};
    history_record(&layer->history, &now,
                   budget - undo_trim(&layer->undo, before_edit ? budget - size : budget));
    free(now.owner);
}

bool layer_fault(Layer *layer, const Error *error) {
    if (layer_is_main(layer)) {
        if (!layer->fault.count) layer->fault_stopped_play = !layer->shared->paused;
        layer->shared->paused = true;
    } else if (!layer->fault.count || !problem_is_same(layer->fault.problems, error->problems)) {
        messages_error(layer->messages, error);
        if (layer->name) messages_notice(layer->messages, "the layer %s has stopped", layer->name);
        layer->owed = 0;
    }
    layer->fault = *error;
    return false;
}

Values layer_values(const Layer *layer) {
    return (Values){layer->world ? &layer->world->behaviour->params : NULL, &layer->setup.settings,
                    layer->shared->is_replaying};
}

void layer_fill_inputs(const Shared *shared, const Settings *settings, uint32_t count,
                       Inputs *inputs) {
    settings_inputs(settings, count, inputs);
    if (shared->aspect > 0)
        camera_matrices(&settings->camera, shared->aspect, inputs->view, inputs->projection);
}

float layer_aspect(const Layer *layer) {
    if (layer->shared->aspect > 0) return layer->shared->aspect;
    Look look = settings_look(&layer->setup.settings, 0, 0);
    return (float)look.width / (float)look.height;
}

void layer_fix_aspect(Layer *layer, float aspect) {
    layer->shared->aspect = aspect;
    layer_follow_settings(layer);
}

void layer_follow_settings(Layer *layer) {
    Settings *settings = &layer->setup.settings;
    if (layer_is_main(layer)) shared_follow(layer->shared, settings);
    if (layer->leader) layers_mirror(settings, layer->leader);
    array_each (other, &layer->setup.layers) layer_follow_settings(*other);
    if (layer->world)
        layer_fill_inputs(layer->shared, settings, layer->world->particles->count,
                          &layer->world->inputs);
}

void layer_point(Layer *layer, Pointer pointer) {
    layer->shared->pointer = pointer;
    Inputs *inputs = &layer->world->inputs;
    memcpy(inputs->pointer, pointer.position, sizeof inputs->pointer);
    inputs->pointer_down = pointer.is_down;
    array_each (other, &layer->setup.layers) layer_point(*other, pointer);
    Layer *leaving = layer->switching.leaving;
    if (leaving && leaving->world) layer_point(leaving, pointer);
}

void layer_drive(Layer *layer) {
    World *world = layer->world;
    Settings *settings = &layer->setup.settings;
    uint64_t version = settings->named.version;
    setup_each (part, drive)
        (*part)->drive(settings, &world->behaviour->params, world->clock->time,
                       &layer->shared->feed);
    if (layer->leader) layers_mirror(settings, layer->leader);
    if (settings->named.version != version) layer_follow_settings(layer);
}

void layer_feed(Layer *layer, Feed feed) {
    layer->shared->feed = feed;
    feed_bind(&feed, layer->device);
}

void layer_replace_feed_values(Layer *layer, const float *values) {
    Feed feed = layer->shared->feed;
    feed.values = values;
    layer_feed(layer, feed);
}
