#include "run/layer_scenes.h"

#include "run/change.h"
#include "run/layer_keys.h"
#include "run/layers.h"
#include "run/saved_run.h"

static const Pairs NO_KEYS;

static const char *name_in(const Pair *key) {
    return string_starts(key->name, KEY_LAYERS) ? key->name + strlen(KEY_LAYERS) : NULL;
}

static const char *target_in(const Pairs *keys, const char *name) {
    array_each (key, keys)
        if (string_is(name_in(key), name)) return key->value;
    return NULL;
}

static bool open_layer(Plan *plan, const Layer *main, const char *name, const LayerSources *sources,
                       Error *error) {
    const Pairs *all_flags = sources->flags ? sources->flags : &NO_KEYS;
    Pairs flags = layer_keys_of(all_flags, name), files = {0};
    Scene outer = {sources->scene->path, layer_keys_of(&sources->scene->keys, name)};
    for (const char *const *key = (const char *[]){KEY_LOAD, KEY_COLUMNS, NULL}; *key; key++) {
        const char *value = pairs_get(pairs_get(&flags, *key) ? &flags : &outer.keys, *key);
        if (value) pairs_set(&files, *key, value);
        pairs_remove(&flags, *key);
    }
    Request request = {.target = target_in(all_flags, name),
                       .load = pairs_get(&files, KEY_LOAD),
                       .columns = pairs_get(&files, KEY_COLUMNS),
                       .flags = &flags,
                       .outer = &outer};
    request.is_saved = !request.target;
    if (!request.target) request.target = target_in(&sources->scene->keys, name);
    Snapshot own = sources->snapshot ? saved_run_of_layer(sources->snapshot, name) : (Snapshot){0};
    if (own.chunks.count && !request.load) {
        request.snapshot = &own;
        request.load = sources->load;
    }
    bool ok = layers_plan_open(plan, main, name, &request, error);
    if (ok && request.snapshot)
        layers_named(&plan->setup.layers, name)->owed = saved_run_owed(&own);
    if (!ok && request.is_saved && outer.path) {
        char *key = string_format(KEY_LAYERS "%s", name);
        error_locate(error, outer.path, scene_line_of(sources->scene, key));
        free(key);
    }
    array_free(&own.chunks);
    pairs_free(&outer.keys);
    pairs_free(&files);
    pairs_free(&flags);
    return ok;
}

// Fails if a key is for a layer that the plan does not have.
static bool check_keys(const Plan *plan, const Pairs *keys, const char *file, Error *error) {
    bool ok = true;
    array_each (key, keys) {
        char *rest = NULL, *name = layer_keys_split(key->name, &rest);
        if (ok && name && !layers_named(&plan->setup.layers, name))
            ok = fail_at(error, file, key->line, "there is no layer '%.100s' to give %.100s to",
                         name, rest);
        free(name);
        free(rest);
    }
    return ok;
}

static void add_names(Strings *names, const Pairs *keys) {
    array_each (key, keys)
        if (name_in(key) && !strings_have(names, name_in(key))) strings_add(names, name_in(key));
}

static bool check_is_main(const Layer *layer, const char *file, Error *error) {
    if (layer_is_main(layer)) return true;
    return fail_at(error, file, 0, "it has layers of its own, so it cannot run in a layer");
}

bool layers_plan_sources(Plan *plan, const Layer *layer, const LayerSources *sources,
                         Error *error) {
    const Pairs *flags = sources->flags ? sources->flags : &NO_KEYS;
    const char *file = sources->scene->path;
    Strings names = sources->snapshot ? saved_run_layers(sources->snapshot) : (Strings){0};
    add_names(&names, &sources->scene->keys);
    add_names(&names, flags);
    if (sources->replaces) layers_free(&plan->setup.layers);
    bool ok = !names.count || check_is_main(layer, file, error);
    array_each (name, &names)
        if (ok && !layers_named(&plan->setup.layers, *name))
            ok = open_layer(plan, layer, *name, sources, error);
    strings_free(&names);
    return ok && check_keys(plan, &sources->scene->keys, file, error) &&
           check_keys(plan, flags, "", error);
}

static bool names_files(const char *key) {
    return string_is(key, KEY_LOAD) || string_is(key, KEY_COLUMNS) || string_starts(key, KEY_GRIDS);
}

static bool needs_opening(const Scene *scene, const Scene *old, const char *name) {
    Pairs keys = layer_keys_of(&scene->keys, name), before = layer_keys_of(&old->keys, name);
    bool differs = !string_is(target_in(&scene->keys, name), target_in(&old->keys, name));
    array_each (key, &keys)
        if (names_files(key->name) && !string_is(key->value, pairs_get(&before, key->name)))
            differs = true;
    pairs_free(&before);
    pairs_free(&keys);
    return differs;
}

bool layers_plan_scene(Plan *plan, const Layer *layer, const Scene *old, Error *error) {
    const Scene *scene = &plan->setup.scene;
    array_each (key, &old->keys)
        if (name_in(key) && !pairs_get(&scene->keys, key->name))
            layers_plan_close(plan, name_in(key));
    array_each (key, &scene->keys) {
        if (!name_in(key) || !needs_opening(scene, old, name_in(key))) continue;
        plan->can_be_undone = true;
        if (!check_is_main(layer, scene->path, error)) return false;
        if (!open_layer(plan, layer, name_in(key), &(LayerSources){scene}, error)) return false;
    }
    return check_keys(plan, &scene->keys, scene->path, error);
}

static bool set_key(Layer *layer, const char *scene, const Pair *key, Error *error) {
    const char *name = key->name;
    bool is_file =
        !settings_route(&name) && params_takes_file(&layer->world->behaviour->params, name);
    char *value = is_file ? params_file_beside(scene, key->value) : string_copy(key->value);
    bool ok = layer_set(layer, key->name, value, error) || error_locate(error, scene, key->line);
    free(value);
    return ok;
}

static bool is_layers_own(const char *key) {
    return !names_files(key) && !layers_share_setting(key);
}

bool layers_follow_scene(Layer *layer, const Layers *running, const Scene *old, Error *error) {
    const Scene *scene = &layer->setup.scene;
    bool ok = true;
    array_each (each, running) {
        Layer *other = *each;
        if (!layers_have(&layer->setup.layers, other)) continue;
        Pairs keys = layer_keys_of(&scene->keys, other->name),
              before = layer_keys_of(&old->keys, other->name);
        array_each (key, &before)
            if (is_layers_own(key->name) && !pairs_get(&keys, key->name) &&
                !string_is(key->name, SETTING(simulation.count)))
                layer_set(other, key->name, NULL, &(Error){0});
        array_each (key, &keys)
            if (ok && is_layers_own(key->name) &&
                !string_is(key->value, pairs_get(&before, key->name)))
                ok = set_key(other, scene->path, key, error);
        pairs_free(&before);
        pairs_free(&keys);
    }
    return ok;
}
