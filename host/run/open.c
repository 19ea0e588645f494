#include "run/open.h"

#include "behaviour/locate.h"
#include "lib/path.h"
#include "run/layer_keys.h"
#include "run/layer_scenes.h"
#include "run/layers.h"
#include "run/loaded_points.h"
#include "run/opening.h"
#include "run/saved_run.h"
#include "run/setup.h"
#include "step/resources.h"

// Null if the behaviour has not run before.
static RememberedValues *remembered(const Sources *sources, const Behaviour *behaviour) {
    array_each (values, &sources->remembered)
        if (path_is_same(values->path, behaviour->path)) return values;
    return NULL;
}

static void remember_values(Layer *layer) {
    const Behaviour *running = layer->world->behaviour;
    if (!remembered(&layer->sources, running))
        array_push(&layer->sources.remembered,
                   (RememberedValues){.path = path_real(running->path)});
    RememberedValues *values = remembered(&layer->sources, running);
    if (!values) return; // The file has gone.
    pairs_free(&values->chosen);
    values->chosen = pairs_copy(&running->params.ranks[RANK_CHOSEN]);
    settings_free(&values->settings);
    values->settings = settings_copy(&layer->setup.settings);
}

// Puts the behaviour at `path` in the plan, with no parameters set.
static bool compile(Plan *plan, const Layer *layer, const Opening *opening, const char *path,
                    Watch *tried, Error *error) {
    const Behaviour *running = layer->world ? layer->world->behaviour : NULL;
    // Snapshots and presets must work while the shader on the disk is broken.
    if (opening->scene.path && running && path_is_same(running->path, path) &&
        layer->sources.errors[FILES_BEHAVIOUR].count) {
        for (Rank rank = 0; rank < RANK_COUNT; rank++)
            params_clear(&plan->world.behaviour->params, rank);
        plan->switches = false;
        return true;
    }
    behaviour_destroy(plan->world.behaviour);
    // A switch that has been prepared has the programs ready.
    const Behaviour *arriving = layer->switching.arriving;
    const Behaviour *donor = arriving && string_is(arriving->path, path) ? arriving : running;
    Behaviour *behaviour = plan->world.behaviour = plan_compile(
        layer->shared, &plan->setup.settings, donor, path, opening->code, tried, error);
    return behaviour && behaviour_finish(behaviour, error);
}

static bool switch_behaviour(Plan *plan, Layer *layer, const Opening *opening, Watch *tried,
                             Error *error) {
    const Behaviour *running = layer->world ? layer->world->behaviour : NULL;
    const Scene *scene = &opening->scene;
    const char *target = opening->target;
    if (!target)
        target = running ? running->path : pairs_get(&layer->shared->config, KEY_BEHAVIOUR);
    if (!target) target = "";
    bool is_saved = opening->is_saved || !opening->target;
    char *path = is_saved ? locate_saved_behaviour(target, error) : locate_behaviour(target, error);
    if (!path) {
        if (scene->path) error_locate(error, scene->path, scene_line_of(scene, KEY_BEHAVIOUR));
        return false;
    }
    locate_tell_of_hidden(target, is_saved, path, layer->messages);
    if (running) remember_values(layer);
    plan->switches = true;
    bool ok = compile(plan, layer, opening, path, tried, error);
    free(path);
    if (!ok) return false;

    // A scene file gives the same parameters whatever ran before it.
    const RememberedValues *values = remembered(&layer->sources, plan->world.behaviour);
    if (values && !scene->watch.count) {
        params_replace(&plan->world.behaviour->params, RANK_CHOSEN, &values->chosen);
        params_forget_missing_files(&plan->world.behaviour->params);
    }
    state_remove(&plan->world.from, RESOURCE_PRIVATE);
    return true;
}

// Decides which of the user's earlier settings outlast the switch, and takes on the new scene.
static bool switch_settings(Plan *plan, const Layer *layer, const Opening *opening, bool keep,
                            Error *error) {
    Settings *settings = &plan->setup.settings;
    const Pairs *flags = layer_is_main(layer) ? &layer->shared->flags : &(Pairs){0};
    bool fresh_scene = opening->scene.path && !keep;
    array_each (setting, &layer->setup.settings.named.list) {
        const char *name = setting->name, *flag = pairs_get(flags, name);
        unsigned traits = settings_traits(name);
        // A flag that gave way to the last scene or snapshot counts again.
        bool flag_returns = flag && pairs_get(&layer->setup.scene.keys, name) &&
                            !pairs_get(&settings->named.ranks[RANK_CHOSEN], name);
        bool scene_sets = pairs_get(&opening->scene.keys, name) && !(traits & SETTING_OF_WINDOW);
        // A preset leaves out what was at its default when it was saved.
        bool is_of_look =
            opening->scene.is_preset && traits & SETTING_SAVED && string_starts(name, "render.");
        if (traits & SETTING_VIEWPOINT && keep)
            settings_pin(settings, &layer->setup.settings, name);
        else if (traits & SETTING_VIEWPOINT || scene_sets)
            settings_choose(settings, name, NULL, error);
        else if (flag_returns || (traits & SETTING_FEEDS_HOOKS && fresh_scene) || is_of_look)
            settings_choose(settings, name, flag, error);
    }
    if (fresh_scene) plan->world.inputs = (Inputs){0}; // The pointer; settings give the rest.
    scene_free(&plan->setup.scene);
    plan->setup.scene = scene_copy(&opening->scene);
    return plan_suggest(plan, &layer->shared->config, error);
}

// The config files' entries are set once, at start-up. They may be for any behaviour.
static bool set_config_entries(Settings *settings, const Pairs *config, Error *error) {
    array_each (key, config) {
        const SetupHooks *keeper = settings_entry_keeper(key->name);
        if (keeper && !keeper->set((Values){NULL, settings}, key->name, key->value, false, error))
            return error_locate(error, "default.ini", 0);
    }
    return true;
}

static bool switch_entries(Plan *plan, const Layer *layer, Opening *opening, bool keep,
                           Error *error) {
    Settings *settings = &plan->setup.settings;
    if (!layer->world && !set_config_entries(settings, &layer->shared->config, error)) return false;
    const RememberedValues *values = remembered(&layer->sources, plan->world.behaviour);
    opening->keys_to_set = pairs_copy(&opening->scene.keys);
    Switch change = {.layer = layer,
                     .behaviour = plan->world.behaviour,
                     .settings = settings,
                     .keys = &opening->keys_to_set,
                     .remembered = values ? &values->settings : NULL,
                     .has_scene = opening->scene.path,
                     .keeps = keep};
    setup_each (part, plan_switch)
        if (!(*part)->plan_switch(&change, error)) return false;
    return true;
}

// Takes the keys of parts that were left out of the build from those to set, with one notice.
static void pass_over_left_out(Opening *opening) {
    enum { MOST_NAMED = 8 };
    Error first = {0};
    Text names = {0};
    size_t count = 0;
    array_each (key, &opening->scene.keys) {
        if (layer_keys_has(key->name)) continue;
        if (!settings_is_left_out(key->name, key->value, count ? &(Error){0} : &first)) continue;
        pairs_remove(&opening->keys_to_set, key->name);
        if (count < MOST_NAMED) text_format(&names, "%s%s", count ? ", " : "", key->name);
        count++;
    }
    if (count > MOST_NAMED) text_format(&names, " and %zu more", count - MOST_NAMED);
    if (count)
        array_push(&opening->notices, string_format("%s: passed over %s: %s", opening->scene.path,
                                                    names.data, first.problems[0].message));
    text_free(&names);
}

// A scene outlives edits to its shader, so a value for a parameter that has gone lies dormant, as
// after a reload. Returns whether the key is such a value.
static bool set_aside_if_gone(Plan *plan, Opening *opening, const char *scene, const Pair *key) {
    Behaviour *behaviour = plan->world.behaviour;
    const char *name = key->name;
    if (settings_is_entry(name) || settings_route(&name)) return false;
    Error cause = {0};
    if (settings_check_section(behaviour, name, &cause) &&
        params_slice(&behaviour->params, name, &(Slice){0}, &cause))
        return false;
    pairs_set(&behaviour->params.ranks[RANK_CHOSEN], name, key->value);
    array_push(&opening->notices, string_format("%s:%d: this line is passed over: %s", scene,
                                                key->line, cause.problems[0].message));
    return true;
}

// A scene's settings are suggestions already. Those of the `outer` one become choices.
static bool choose_scene_values(Plan *plan, Opening *opening, const char *scene, const Pairs *keys,
                                bool is_outer, Error *error) {
    array_each (key, keys) {
        const char *name = key->name;
        bool is_value = string_starts(name, "parameters.") || settings_is_entry(name);
        bool names_file = string_starts(name, KEY_GRIDS) || string_is(name, KEY_LOAD) ||
                          string_is(name, KEY_COLUMNS);
        if (layer_keys_has(name) || names_file || !(is_value || is_outer)) continue;
        if (set_aside_if_gone(plan, opening, scene, key)) continue;
        if (!plan_set_from_scene(plan, scene, key, error))
            return error_locate(error, scene, key->line);
    }
    return true;
}

static bool choose_flags(Plan *plan, const Pairs *flags, Error *error) {
    const Behaviour *behaviour = plan->world.behaviour;
    Values values = {&behaviour->params, &plan->setup.settings};
    array_each (flag, flags) {
        if (layer_keys_has(flag->name)) continue;
        if (!settings_check_section(behaviour, flag->name, error)) return false;
        if (!plan_set(plan, flag->name, flag->value, error)) return false;
        setup_each (part, note_choice) (*part)->note_choice(values, flag->name, true);
    }
    return true;
}

// A point file by itself goes into the running behaviour, whose scene, settings and tables' files
// stay.
static bool is_points_only(const Layer *layer, const Opening *opening) {
    return layer->world && !opening->target && !opening->scene.path;
}

static const TableSpec *find_table(const Behaviour *behaviour, const char *name) {
    array_each (spec, &behaviour->shader->outline.tables)
        if (token_is(spec->name, name)) return spec;
    return NULL;
}

// For the cells that a saved scene holds with their shape. They are resampled as `reset` would.
static bool plan_shaped_cells(Plan *plan, Device *device, const TableSpec *spec, const char *path,
                              Error *error) {
    Snapshot *file = snapshot_open(path, error);
    if (!file) return false;
    Resource loaded = {0};
    snprintf(loaded.name, sizeof loaded.name, RESOURCE_LOADED ".%s", spec->name->text);
    Chunk *chunk = snapshot_find(file, loaded.name);
    if (chunk && !chunk->block) {
        loaded.facts = pairs_copy(&chunk->facts);
        loaded.store = store_from_rows(device, &chunk->rows, error);
    } else {
        fail_at(error, path, 0, "it holds no loaded cells for the grid '%s'", spec->name->text);
    }
    snapshot_close(file);
    if (!loaded.store) {
        resource_free(&loaded);
        return false;
    }
    state_put(&plan->world.from, loaded);
    plan_take_loaded_cells(plan, spec);
    pairs_set(&plan->setup.grid_files, spec->name->text, "");
    return true;
}

// The scene's files for tables, apart from those for which the request gives others.
static bool plan_scene_tables(Plan *plan, const Layer *layer, Opening *opening, const Scene *from,
                              const Request *request, Error *error) {
    const Behaviour *behaviour = plan->world.behaviour;
    const char *scene = from->path;
    array_each (key, &from->keys) {
        if (!string_starts(key->name, KEY_GRIDS)) continue;
        const char *name = key->name + strlen(KEY_GRIDS), *file = key->value;
        if (request->grids && pairs_get(request->grids, name)) continue;
        const TableSpec *spec = find_table(behaviour, name);
        if (!spec) {
            array_push(&opening->notices,
                       string_format("%s:%d: this line is passed over: %s has no grid '%s'", scene,
                                     key->line, behaviour->name, name));
            continue;
        }
        if (!path_is_file(file))
            return fail_at(error, scene, key->line, "there is no file %s", file);
        if (!path_has_extension(file, ".motes"))
            pairs_set(&plan->files_to_load, name, file);
        else if (!plan_shaped_cells(plan, layer->device, spec, file, error))
            return false;
    }
    return true;
}

static bool plan_fresh_start(Plan *plan, const Layer *layer, const Opening *opening, Error *error) {
    Resource points = {RESOURCE_POINTS};
    string_replace(&plan->setup.points_file, opening->load);
    string_replace(&plan->setup.points_columns, opening->columns);
    const Behaviour *behaviour = plan->world.behaviour;
    if (opening->load) {
        if (!outline_has_particles(&behaviour->shader->outline))
            return fail_at(error, opening->load, 0, "%s has no particles to load it into",
                           behaviour->name);
        points.store =
            loaded_points_read(&plan->setup, behaviour, layer->device, layer->messages, error);
        if (!points.store) return false;
    }
    if (!is_points_only(layer, opening)) {
        state_keep(&plan->world.from, RESOURCE_PRIVATE);
        pairs_free(&plan->setup.grid_files);
    }
    if (points.store) state_put(&plan->world.from, points);
    const Settings *settings = &plan->setup.settings;
    uint32_t count = points.store ? points.store->count : settings->simulation.count;
    // If particles can come alive, a larger count leaves room for them.
    if (behaviour->shader->outline.has_lives &&
        (pairs_get(&settings->named.ranks[RANK_CHOSEN], SETTING(simulation.count)) ||
         pairs_get(&plan->setup.scene.keys, SETTING(simulation.count))))
        count = MAX(count, settings->simulation.count);
    plan_restart(plan, count);
    return true;
}

static bool make_plan(Plan *plan, Layer *layer, Opening *opening, const Request *request,
                      Watch *tried, Error *error) {
    if (!is_points_only(layer, opening)) {
        if (!switch_behaviour(plan, layer, opening, tried, error)) return false;
        if (!switch_settings(plan, layer, opening, request->keep, error)) return false;
        if (!switch_entries(plan, layer, opening, request->keep, error)) return false;
    }
    if (opening->snapshot && !saved_run_restore(opening->snapshot, opening->load, plan, error))
        return false;
    pass_over_left_out(opening);
    const Scene *outer = request->outer;
    if (!choose_scene_values(plan, opening, opening->scene.path, &opening->keys_to_set, false,
                             error))
        return false;
    if (outer && !choose_scene_values(plan, opening, outer->path, &outer->keys, true, error))
        return false;
    if (request->flags && !choose_flags(plan, request->flags, error)) return false;
    if (!setup_load_files(layer, plan, tried, error)) return false;
    plan->can_be_undone = true;
    plan->is_edit = request->keep && !opening->load && layer->world;
    if (plan->is_edit) {
        // The particles and the cells stay, and so does what `reset` returns to.
        plan->setup.scene.files_are_unused = true;
        return true;
    }
    if (!opening->snapshot && !plan_fresh_start(plan, layer, opening, error)) return false;
    if (!plan_scene_tables(plan, layer, opening, &opening->scene, request, error)) return false;
    if (outer && !plan_scene_tables(plan, layer, opening, outer, request, error)) return false;
    if (request->grids)
        array_each (file, request->grids) pairs_set(&plan->files_to_load, file->name, file->value);
    return true;
}

bool layer_open(Layer *layer, const Request *request, Error *error) {
    Opening opening = {0};
    Watch tried = {0};
    Plan plan = layer_plan(layer);
    bool ok = opening_read(&opening, request, error);
    if (ok) ok = make_plan(&plan, layer, &opening, request, &tried, error);
    LayerSources sources = {&opening.scene, opening.snapshot, opening.load, request->flags,
                            .replaces =
                                opening.scene.path && !request->keep && !request->is_preset};
    if (ok) ok = layers_plan_sources(&plan, layer, &sources, error);
    bool switches = plan.switches;
    Layers running = layers_copy(&layer->setup.layers);
    plan.keeper = request->keeper;
    if (ok) ok = layer_apply(layer, &plan, error);
    Error unset = {0};
    if (ok && opening.scene.path && !layers_follow_scene(layer, &running, &(Scene){0}, &unset))
        messages_error(layer->messages, &unset);
    layers_free(&running);
    if (ok) opening_advise(layer, &opening, request, switches);
    if (!ok && request->tried) {
        watch_include(request->tried, &tried);
        watch_include(request->tried, &opening.scene.watch);
    }
    plan_free(&plan);
    opening_free(&opening, request);
    watch_free(&tried);
    return ok;
}
