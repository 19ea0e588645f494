// Each reload goes through the same four steps: watch, compile, plan, swap.
#include "run/reload.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "behaviour/locate.h"
#include "gpu/compiler.h"
#include "render/dots.h"
#include "run/open.h"
#include "run/parameter_files.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

// A compile that takes longer gets a notice.
static const double QUIET_SECONDS = 1;

static void note_outcome(Reloader *reloader, Run *run, FileKind kind, const Error *error) {
    run->sources.errors[kind] = *error;
    messages_error(run->messages, error);
    reloader->tried = true;
}

// Compile. With `unsettled`, a save may still be going on: the driver works while the files settle,
// and nothing comes of it unless they stay as they were read. Returns whether they did.
static bool start_compiling(Reloader *reloader, Run *run, bool unsettled) {
    Error error = {0};
    Watch files = {0};
    const Behaviour *running = run->world->behaviour;
    Behaviour *behaviour =
        plan_compile(run->device, &run->setup.settings, running, running->path, &files, &error);
    bool settled = !unsettled || watch_holds(&files);
    if (settled) {
        SWAP(reloader->compiling, behaviour);
        SWAP(run->sources.behaviour_files, files);
        reloader->switches = run->switches;
        reloader->notice_time = clock_seconds() + QUIET_SECONDS;
        if (reloader->compiling)
            shader_prepare_to_replace(reloader->compiling->shader, running->shader,
                                      dots_may_stage(run->world));
        else
            note_outcome(reloader, run, FILES_BEHAVIOUR, &error);
    }
    behaviour_destroy(behaviour);
    watch_free(&files);
    return settled;
}

// Watch. Returns whether the behaviour's files were saved.
static bool compile_if_saved(Reloader *reloader, Run *run, bool wait) {
    Watch *files = &run->sources.behaviour_files;
    WatchState state = run->world ? watch_state(files) : WATCH_SAME;
    if (state == WATCH_SAME) return false;
    if (state == WATCH_NEW && start_compiling(reloader, run, true)) return true;
    if (!watch_changed(files, wait)) return false;
    return start_compiling(reloader, run, false);
}

// Whether the new version has compiled. With `wait`, that is waited for, and a newer save takes its
// place meanwhile. If the wait grows too long, the reload fails.
static bool has_compiled(Reloader *reloader, Run *run, bool wait) {
    double deadline = clock_seconds() + compiler_patience();
    while (run->world && reloader->compiling) {
        if (shader_wait(reloader->compiling->shader, wait ? 0.05 : 0)) return true;
        const Behaviour *running = run->world->behaviour;
        if (clock_seconds() > reloader->notice_time) {
            messages_notice(run->messages, "compiling %s; the old code runs until that is done",
                            running->name);
            reloader->notice_time = INFINITY;
        }
        if (!wait || interrupted) break;
        if (clock_seconds() > deadline) {
            Error error = {0};
            fail_at(&error, running->path, 0,
                    "it did not compile within %g s; look for a very large array or loop, or raise "
                    "MOTES_COMPILE_SECONDS",
                    compiler_patience());
            reloader_free(reloader);
            note_outcome(reloader, run, FILES_BEHAVIOUR, &error);
            break;
        }
        compile_if_saved(reloader, run, true);
    }
    return false;
}

// Plan and swap. Takes over the behaviour.
static bool swap_behaviour(Run *run, Behaviour *behaviour, Error *error) {
    Plan plan = run_plan(run);
    plan_replace_code(&plan, behaviour);
    plan.world.configure = plan.is_edit = true;
    // The camera stays, even if the plugin's default for it has changed.
    settings_pin(&plan.setup.settings, &run->setup.settings, SETTING(camera.position));
    settings_pin(&plan.setup.settings, &run->setup.settings, SETTING(camera.target));
    bool ok = plan_suggest(&plan, &run->shared->config, error) && run_apply(run, &plan, error);
    plan_free(&plan);
    if (!ok) error_locate(error, run->world->behaviour->path, 0);
    return ok;
}

static bool finish_compiling(Reloader *reloader, Run *run) {
    Error error = {0};
    Behaviour *behaviour = reloader->compiling;
    reloader->compiling = NULL;
    bool compiled = behaviour_finish(behaviour, &error);
    if (!compiled) behaviour_destroy(behaviour);
    bool ok = compiled && swap_behaviour(run, behaviour, &error);
    note_outcome(reloader, run, FILES_BEHAVIOUR, &error);
    if (!ok) return false;
    fprintf(run->messages->stream, "motes: reloaded %s\n", run->world->behaviour->name);
    reloader->behaviour_count++;
    return true;
}

static bool reload_kernels(Reloader *reloader, Run *run) {
    Error error = {0};
    bool ok = kernels_reload(&run->device->kernels, &error);
    note_outcome(reloader, run, FILES_KERNELS, &error);
    if (run->world) run->world->changes++;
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
        if (!pairs_get(&scene->keys, key->name) &&
            !(settings_traits(key->name) & SETTING_OF_WINDOW))
            plan_withdraw(plan, key->name);
    array_each (key, &scene->keys) {
        if (!has_changed(old, scene, key->name) || settings_traits(key->name) & SETTING_OF_WINDOW)
            continue;
        if (string_starts(key->name, KEY_GRIDS) ||
            settings_is_left_out(key->name, key->value, &(Error){0}))
            continue;
        // A setting is already among the suggestions, and only has to stop being overridden.
        bool is_setting = !string_starts(key->name, "parameters.") && !settings_is_entry(key->name);
        bool ok = is_setting ? plan_set(plan, key->name, NULL, error)
                             : plan_set_from_scene(plan, key, error);
        if (!ok) return error_locate(error, scene->path, key->line);
    }
    if (key_differs(old, scene, SETTING(simulation.count))) plan_recount(plan);
    return true;
}

// Another way of writing the same file's name is no reason to start again.
static bool needs_restart(const Run *run, const Scene *scene) {
    const Scene *old = &run->setup.scene;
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
    bool same = path_is_same(path, run->world->behaviour->path);
    free(path);
    return !same;
}

static bool swap_scene(Run *run, Scene *scene, Error *error) {
    Scene *old = &run->setup.scene;
    scene->is_preset = old->is_preset;
    scene->files_are_unused = old->files_are_unused;
    Request restart = {.target = scene->path, .is_preset = scene->is_preset, .tried = &old->watch};
    if (needs_restart(run, scene)) return run_open(run, &restart, error);
    Plan plan = run_plan(run);
    scene_free(&plan.setup.scene);
    plan.setup.scene = scene_copy(scene);
    plan.is_edit = key_differs(old, scene, SETTING(simulation.count));
    bool ok = plan_suggest(&plan, &run->shared->config, error) &&
              plan_changed_keys(&plan, old, error) && run_apply(run, &plan, error);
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

static bool reload_scene(Reloader *reloader, Run *run) {
    Error error = {0};
    Scene scene = {0};
    bool ok = scene_read(&scene, run->setup.scene.path, &error);
    if (ok && is_blank(&scene)) ok = fail(&error, "it is empty, so the run goes on as it was");
    keep_missing_keys(&scene, &run->setup.scene);
    ok = ok && swap_scene(run, &scene, &error);
    if (!ok) error_locate(&error, scene.path, 0);
    note_outcome(reloader, run, FILES_SCENE, &error);
    scene_free(&scene);
    return ok;
}

void reloader_poll(Reloader *reloader, Run *run, bool wait) {
    if (run->world) compiler_poll(run->device->gpu);
    if (reloader->switches != run->switches) reloader_free(reloader);
    bool saved = compile_if_saved(reloader, run, wait);
    if (watch_changed(&run->device->kernels.watch, wait)) {
        // Some files are in both watches, and the save may have come between the two looks.
        if (!saved) saved = compile_if_saved(reloader, run, wait);
        // A save that reloads the behaviour too is counted when that finishes.
        if (reload_kernels(reloader, run) && !saved) reloader->count++;
    }
    bool finishes = has_compiled(reloader, run, wait);
    if (finishes && finish_compiling(reloader, run)) reloader->count++;
    if (!run->world) return;
    reloader->count += parameter_files_poll(run->world, &run->setup.scene, wait,
                                            &run->sources.errors[FILES_PARAMETERS]);
    if (reloader->compiling) return;
    // A scene that failed may have been waiting for a parameter that the shader has only now
    // gained.
    bool retries = finishes && run->sources.errors[FILES_SCENE].count;
    if ((watch_changed(&run->setup.scene.watch, wait) || retries) && reload_scene(reloader, run))
        reloader->count++;
}

bool reloader_force(Reloader *reloader, Run *run, Error *error) {
    reloader_poll(reloader, run, true);
    if (!reloader->tried) {
        start_compiling(reloader, run, false);
        if (has_compiled(reloader, run, true) && finish_compiling(reloader, run)) reloader->count++;
    }
    if (reloader->compiling) fail(error, "interrupted while compiling");
    for (FileKind kind = 0; kind < FILES_KINDS; kind++)
        error_merge(error, &run->sources.errors[kind]);
    return !error->count;
}

void reloader_free(Reloader *reloader) {
    behaviour_destroy(reloader->compiling);
    reloader->compiling = NULL;
}
