#include "run/layers.h"

#include <ctype.h>
#include <strings.h>

enum { LONGEST_NAME = 24 };

Layers layers_copy(const Layers *layers) {
    Layers copy = {0};
    array_each (layer, layers) array_push(&copy, layer_share(*layer));
    return copy;
}

void layers_free(Layers *layers) {
    array_each (layer, layers) layer_release(*layer);
    array_free(layers);
}

bool layers_have(const Layers *layers, const Layer *layer) {
    array_each (each, layers)
        if (*each == layer) return true;
    return false;
}

Layers layers_all(Layer *layer) {
    Layers all = {0};
    array_push(&all, layer_share(layer));
    array_each (other, &layer->setup.layers) array_push(&all, layer_share(*other));
    return all;
}

Layer *layers_named(const Layers *layers, const char *name) {
    array_each (layer, layers)
        if (!strcasecmp((*layer)->name, name)) return *layer;
    return NULL;
}

Layer *layers_find(const Shared *shared, const char *name, Error *error) {
    Layers all = layers_all(shared->main);
    Layer *found = layers_named(&all, name);
    Text names = {0};
    array_each (layer, &all) text_format(&names, "%s%s", names.length ? ", " : "", (*layer)->name);
    if (!found) fail(error, "there is no layer '%.100s', only %s", name, names.data);
    text_free(&names);
    layers_free(&all);
    return found;
}

uint64_t layers_version(const Layer *layer) {
    const World *world = layer->world;
    uint64_t version = world->changes + world->behaviour->params.version +
                       layer->setup.settings.named.version + layer->switching.fade_done;
    array_each (other, &layer->setup.layers) version += layers_version(*other);
    return version;
}

static bool check_name(const char *name, Error *error) {
    bool ok = isalpha((unsigned char)*name) && strlen(name) <= LONGEST_NAME;
    for (const char *c = name; *c; c++)
        if (!is_word_letter(*c) && *c != '-') ok = false;
    if (!ok)
        return fail(
            error,
            "'%.100s' cannot name a layer: use a letter, and then up to %d letters, digits, - or _",
            name, LONGEST_NAME - 1);
    if (!strcasecmp(name, MAIN_LAYER))
        return fail(error, "the layer " MAIN_LAYER
                           " is always there; `use` or `switch` changes what it runs");
    return true;
}

bool layers_plan_open(Plan *plan, const Layer *main, const char *name, const Request *request,
                      Error *error) {
    Layers *layers = &plan->setup.layers;
    Layer *replaced = layers_named(layers, name);
    if (!check_name(name, error)) return false;
    if (!replaced && layers->count == LAYERS_MOST)
        return fail(error, "the limit is %d layers beside the main one", LAYERS_MOST);
    Layer *layer = layer_new(main->shared, name);
    for (char *c = layer->name; *c; c++) *c = (char)tolower((unsigned char)*c);
    layer->cannot_rewind = main->cannot_rewind;
    layer->leader = &plan->setup.settings; // Until the plan has been applied.
    if (!layer_open(layer, request, error)) {
        layer_release(layer);
        return false;
    }
    array_each (slot, layers)
        if (*slot == replaced) *slot = layer;
    if (!replaced) array_push(layers, layer);
    layer_release(replaced);
    return true;
}

void layers_plan_close(Plan *plan, const char *name) {
    Layers *layers = &plan->setup.layers;
    array_each (layer, layers) {
        if (strcasecmp((*layer)->name, name) != 0) continue;
        layer_release(*layer);
        array_remove(layers, layer);
        plan->can_be_undone = true;
        return;
    }
}

bool layers_change(Layer *main, const char *name, const char *target, Error *error) {
    if (!check_name(name, error) || (!target && !layers_find(main->shared, name, error)))
        return false;
    Plan plan = layer_plan(main);
    plan.can_be_undone = true;
    if (!target) layers_plan_close(&plan, name);
    bool ok = !target || layers_plan_open(&plan, main, name, &(Request){.target = target}, error);
    ok = ok && layer_apply(main, &plan, error);
    plan_free(&plan);
    return ok;
}

bool layers_share_setting(const char *name) {
    char *setting = string_before(name, "@");
    bool is_shared = settings_traits(setting) & (SETTING_SHARED | SETTING_OF_WINDOW) ||
                     !strncasecmp(name, "camera.", strlen("camera.")) ||
                     !strncasecmp(name, "audio.", strlen("audio."));
    free(setting);
    return is_shared;
}

// Whether each setting is shared, in the order of `Settings.named`.
static const bool *list_shared(const Settings *settings) {
    static bool is_shared[SETTINGS_MOST], is_listed;
    for (size_t i = 0; !is_listed && i < settings->named.list.count; i++)
        is_shared[i] = layers_share_setting(settings->named.list.items[i].name);
    is_listed = true;
    return is_shared;
}

// The values are driven ones, so that they cover whatever the layer's own scene or plugin has asked
// for.
void layers_mirror(Settings *settings, const Settings *leader) {
    const bool *is_shared = list_shared(settings);
    for (size_t i = 0; i < settings->named.list.count; i++)
        if (is_shared[i])
            params_drive(&settings->named, &settings->named.list.items[i],
                         leader->named.list.items[i].values);
    settings_refresh(settings);
}
