// Each reload goes through the same four steps: watch, compile, plan, swap.
#include "run/reload.h"

#include "base/interrupt.h"
#include "behaviour/locate.h"
#include "gpu/compiler.h"
#include "lib/clock.h"
#include "lib/path.h"
#include "render/dots.h"
#include "run/edit_notes.h"
#include "run/layer_keys.h"
#include "run/layer_scenes.h"
#include "run/layers.h"
#include "run/open.h"
#include "run/setup.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

// A compile that takes longer gets a notice.
static const double QUIET_SECONDS = 1;

static void note_outcome(Layer *layer, FileKind kind, const Error *error) {
    layer->sources.errors[kind] = *error;
    messages_error(layer->messages, error);
    layer->reloader.tried = true;
}

static void stop_compiling(Layer *layer) {
    behaviour_destroy(layer->reloader.compiling);
    layer->reloader.compiling = NULL;
}

// Compile. With `unsettled`, a save may still be going on: the driver works while the files settle,
// and nothing comes of it unless they stay as they were read. Returns whether they did.
static bool start_compiling(Layer *layer, bool unsettled) {
    Error error = {0};
    Watch files = {0};
    const Behaviour *running = layer->world->behaviour;
    Behaviour *behaviour = plan_compile(layer->shared, &layer->setup.settings, running,
                                        running->path, NULL, &files, &error);
    bool settled = !unsettled || watch_holds(&files);
    if (settled) {
        SWAP(layer->reloader.compiling, behaviour);
        SWAP(layer->sources.behaviour_files, files);
        layer->reloader.switches = layer->switches;
        layer->reloader.notice_time = clock_seconds() + QUIET_SECONDS;
        if (layer->reloader.compiling)
            shader_prepare_to_replace(layer->reloader.compiling->shader, running->shader,
                                      dots_may_stage(layer->world));
        else
            note_outcome(layer, FILES_BEHAVIOUR, &error);
    }
    behaviour_destroy(behaviour);
    watch_free(&files);
    return settled;
}

// Watch. Returns whether the behaviour's files were saved.
static bool compile_if_saved(Layer *layer, bool wait) {
    Watch *files = &layer->sources.behaviour_files;
    WatchState state = layer->world ? watch_state(files) : WATCH_SAME;
    if (state == WATCH_SAME) return false;
    if (state == WATCH_NEW && start_compiling(layer, true)) return true;
    if (!watch_changed(files, wait)) return false;
    return start_compiling(layer, false);
}

// Whether the new version has compiled. With `wait`, that is waited for, and a newer save takes its
// place meanwhile. If the wait grows too long, the reload fails.
static bool has_compiled(Layer *layer, bool wait) {
    double deadline = clock_seconds() + compiler_patience();
    while (layer->world && layer->reloader.compiling) {
        if (shader_wait(layer->reloader.compiling->shader, wait ? 0.05 : 0)) return true;
        const Behaviour *running = layer->world->behaviour;
        if (clock_seconds() > layer->reloader.notice_time) {
            messages_notice(layer->messages, "compiling %s; the old code runs until that is done",
                            running->name);
            layer->reloader.notice_time = INFINITY;
        }
        if (!wait || interrupted) break;
        if (clock_seconds() > deadline) {
            Error error = {0};
            fail_at(&error, running->path, 0,
                    "it did not compile within %g s; look for a very large array or loop, or raise "
                    "MOTES_COMPILE_SECONDS",
                    compiler_patience());
            stop_compiling(layer);
            note_outcome(layer, FILES_BEHAVIOUR, &error);
            break;
        }
        compile_if_saved(layer, true);
    }
    return false;
}

// Plan and swap. Takes over the behaviour.
static bool swap_behaviour(Layer *layer, Behaviour *behaviour, Error *error) {
    Plan plan = layer_plan(layer);
    plan_replace_code(&plan, behaviour);
    plan.world.configure = plan.is_edit = true;
    plan.switches = !string_is(behaviour->path, layer->world->behaviour->path);
    // The camera stays, even if the plugin's default for it has changed.
    settings_pin(&plan.setup.settings, &layer->setup.settings, SETTING(camera.position));
    settings_pin(&plan.setup.settings, &layer->setup.settings, SETTING(camera.target));
    bool ok =
        plan_suggest(&plan, &layer->shared->config, error) && layer_apply(layer, &plan, error);
    plan_free(&plan);
    if (!ok) error_locate(error, layer->world->behaviour->path, 0);
    return ok;
}

static bool finish_compiling(Layer *layer) {
    Error error = {0};
    Behaviour *behaviour = layer->reloader.compiling;
    layer->reloader.compiling = NULL;
    bool compiled = behaviour_finish(behaviour, &error);
    if (!compiled) behaviour_destroy(behaviour);
    Behaviour *old = behaviour_copy(layer->world->behaviour);
    bool was_stopped = layer->fault.count && layer->fault_stopped_play;
    bool ok = compiled && swap_behaviour(layer, behaviour, &error);
    note_outcome(layer, FILES_BEHAVIOUR, &error);
    if (ok) {
        fprintf(layer->messages->stream, "motes: reloaded %s\n", layer->world->behaviour->name);
        edit_notes_tell(old, layer);
        layer->reloader.behaviour_count++;
        if (was_stopped && layer_is_main(layer) && !layer->device->gpu->options.headless)
            layer->shared->paused = false;
    }
    behaviour_destroy(old);
    return ok;
}

static bool reload_kernels(Layer *layer) {
    Error error = {0};
    bool ok = kernels_reload(&layer->device->kernels, &error);
    note_outcome(layer, FILES_KERNELS, &error);
    if (layer->world) layer->world->changes++;
    return ok;
}

static bool key_differs(const Scene *a, const Scene *b, const char *key) {
    return !string_is(pairs_get(&a->keys, key), pairs_get(&b->keys, key));
}

// A new value for a whole array covers its items, so their keys count as changed with it.
static bool has_changed(const Scene *old, const Scene *scene, const char *name) {
    size_t length = strcspn(name, "[");
    if (name[length])
        array_each (key, &scene->keys)
            if (!strncasecmp(key->name, name, length) && !key->name[length] &&
                key_differs(old, scene, key->name))
                return true;
    return key_differs(old, scene, name);
}

// Plans to apply the keys in which the plan's scene differs from `old`.
static bool plan_changed_keys(Plan *plan, const Scene *old, Error *error) {
    const Scene *scene = &plan->setup.scene;
    array_each (key, &old->keys)
        if (!pairs_get(&scene->keys, key->name) && !layer_keys_has(key->name) &&
            !(settings_traits(key->name) & SETTING_OF_WINDOW))
            plan_withdraw(plan, key->name);
    array_each (key, &scene->keys) {
        if (!has_changed(old, scene, key->name) || settings_traits(key->name) & SETTING_OF_WINDOW)
            continue;
        if (string_starts(key->name, KEY_GRIDS) || layer_keys_has(key->name) ||
            settings_is_left_out(key->name, key->value, &(Error){0}))
            continue;
        // A setting is already among the suggestions, and only has to stop being overridden.
        bool is_setting = !string_starts(key->name, "parameters.") && !settings_is_entry(key->name);
        bool ok = is_setting ? plan_set(plan, key->name, NULL, error)
                             : plan_set_from_scene(plan, scene->path, key, error);
        if (!ok) return error_locate(error, scene->path, key->line);
    }
    if (key_differs(old, scene, SETTING(simulation.count))) plan_recount(plan);
    return true;
}

// Another way of writing the same file's name is no reason to start again.
static bool needs_restart(const Layer *layer, const Scene *scene) {
    const Scene *old = &layer->setup.scene;
    if (key_differs(scene, old, KEY_COLUMNS)) return true;
    if (key_differs(scene, old, KEY_LOAD) &&
        !path_is_same(pairs_get(&scene->keys, KEY_LOAD), pairs_get(&old->keys, KEY_LOAD)))
        return true;
    array_each (key, &scene->keys)
        if (string_starts(key->name, KEY_GRIDS) &&
            !path_is_same(key->value, pairs_get(&old->keys, key->name)))
            return true;
    if (scene->is_preset || !key_differs(scene, old, KEY_BEHAVIOUR)) return false;
    char *path = locate_saved_behaviour(pairs_get(&scene->keys, KEY_BEHAVIOUR), &(Error){0});
    bool same = path_is_same(path, layer->world->behaviour->path);
    free(path);
    return !same;
}

static bool swap_scene(Layer *layer, Scene *scene, Error *error) {
    Scene *old = &layer->setup.scene;
    scene->is_preset = old->is_preset;
    scene->files_are_unused = old->files_are_unused;
    Request restart = {.target = scene->path, .is_preset = scene->is_preset, .tried = &old->watch};
    if (needs_restart(layer, scene)) return layer_open(layer, &restart, error);
    Plan plan = layer_plan(layer);
    scene_free(&plan.setup.scene);
    plan.setup.scene = scene_copy(scene);
    plan.is_edit = key_differs(old, scene, SETTING(simulation.count));
    bool ok = plan_suggest(&plan, &layer->shared->config, error) &&
              plan_changed_keys(&plan, old, error) && layers_plan_scene(&plan, layer, old, error);
    Scene before = scene_copy(old);
    Layers running = layers_copy(&layer->setup.layers);
    ok = ok && layer_apply(layer, &plan, error) &&
         layers_follow_scene(layer, &running, &before, error);
    layers_free(&running);
    scene_free(&before);
    plan_free(&plan);
    return ok;
}

// As when all of it has been cut, or an editor has failed to write it.
static bool is_blank(const Scene *scene) {
    const Block *text = scene->watch.items[0].bytes;
    for (size_t i = 0; i < text->size; i++)
        if (isgraph(((const unsigned char *)text->bytes)[i])) return false;
    return true;
}

// A line that has gone may be about to be typed again, so it must not cost the particles. Keys
// that never had a line came from the snapshot that the scene loads.
static void keep_missing_keys(Scene *scene, const Scene *old) {
    array_each (key, &old->keys) {
        bool makes_particles =
            string_is(key->name, KEY_BEHAVIOUR) || string_is(key->name, KEY_LOAD) ||
            string_is(key->name, KEY_COLUMNS) || string_is(key->name, SETTING(simulation.count));
        if ((makes_particles || !key->line) && !pairs_get(&scene->keys, key->name))
            pairs_set(&scene->keys, key->name, key->value);
    }
}

static bool reload_scene(Layer *layer) {
    Error error = {0};
    Scene scene = {0};
    bool ok = scene_read(&scene, layer->setup.scene.path, &error);
    if (ok && is_blank(&scene)) ok = fail(&error, "it is empty, so the run goes on as it was");
    keep_missing_keys(&scene, &layer->setup.scene);
    ok = ok && swap_scene(layer, &scene, &error);
    if (!ok) error_locate(&error, scene.path, 0);
    note_outcome(layer, FILES_SCENE, &error);
    scene_free(&scene);
    return ok;
}

void reloader_poll(Layer *layer, bool wait) {
    if (layer->world) compiler_poll(layer->device->gpu);
    if (layer->reloader.switches != layer->switches) stop_compiling(layer);
    bool saved = compile_if_saved(layer, wait);
    if (layer_is_main(layer) && watch_changed(&layer->device->kernels.watch, wait)) {
        // Some files are in both watches, and the save may have come between the two looks.
        if (!saved) saved = compile_if_saved(layer, wait);
        // A save that reloads the behaviour too is counted when that finishes.
        if (reload_kernels(layer) && !saved) layer->reloader.count++;
    }
    bool finishes = has_compiled(layer, wait);
    if (finishes && finish_compiling(layer)) layer->reloader.count++;
    if (!layer->world) return;
    Error *errors = &layer->sources.errors[FILES_PARAMETERS];
    errors->count = 0;
    setup_each (part, poll_files) layer->reloader.count += (*part)->poll_files(layer, wait, errors);
    if (layer->reloader.compiling) return;
    // A scene that failed may have been waiting for a parameter that the shader has only now
    // gained.
    bool retries = finishes && layer->sources.errors[FILES_SCENE].count;
    if ((watch_changed(&layer->setup.scene.watch, wait) || retries) && reload_scene(layer))
        layer->reloader.count++;
}

bool reloader_force(Layer *layer, Error *error) {
    reloader_poll(layer, true);
    if (!layer->reloader.tried) {
        start_compiling(layer, false);
        if (has_compiled(layer, true) && finish_compiling(layer)) layer->reloader.count++;
    }
    if (layer->reloader.compiling) fail(error, "interrupted while compiling");
    for (FileKind kind = 0; kind < FILES_KINDS; kind++)
        error_merge(error, &layer->sources.errors[kind]);
    return !error->count;
}

bool reloader_move(Layer *layer, const char *path, Error *error) {
    Watch files = {0};
    Behaviour *behaviour = plan_compile(layer->shared, &layer->setup.settings,
                                        layer->world->behaviour, path, NULL, &files, error);
    watch_free(&files);
    if (!behaviour || !behaviour_finish(behaviour, error)) {
        behaviour_destroy(behaviour);
        return false;
    }
    if (!swap_behaviour(layer, behaviour, error)) return false;
    layer->reloader.count++;
    layer->reloader.behaviour_count++;
    return true;
}
