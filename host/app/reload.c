// Follows the files on disk: the host's shaders, the scene, and the behaviour.
#include "app/draft.h"

#include <stdio.h>
#include <strings.h>

static bool record(Session *session, Stale which, bool ok, const Error *error) {
    session->stale[which] = *error;
    session_report(error);
    session->reloads += ok;
    session->just_reloaded = true;
    return ok;
}

// `counted` if the same save reloads the behaviour too.
static void reload_kernels(Session *session, bool counted) {
    Error error = {0};
    bool ok = kernels_build(&session->kernels, session->kernels.folder, &error);
    session->reloads -= record(session, STALE_KERNELS, ok, &error) && counted;
    session->sim.changes++;
}

static bool differ(const Scene *a, const Scene *b, const char *key) {
    return !string_is(pairs_get(&a->keys, key), pairs_get(&b->keys, key));
}

// A new value for a whole array covers its items, so their keys count as changed with it.
static bool has_changed(const Scene *old, const Scene *scene, const char *name) {
    size_t length = strcspn(name, "[");
    if (name[length])
        array_each (key, &scene->keys)
            if (!strncasecmp(key->name, name, length) && !key->name[length] &&
                differ(old, scene, key->name))
                return true;
    return differ(old, scene, name);
}

// Applies the keys that differ from the running scene's.
static bool apply_changes(Session *session, const Scene *scene, Error *error) {
    const Scene *old = &session->scene;
    Draft draft = draft_begin(session);
    bool ok = draft_suggest(&draft, session, scene, error);
    array_each (key, &old->keys)
        if (!pairs_get(&scene->keys, key->name) && !string_starts(key->name, "window."))
            draft_withdraw(&draft, key->name);
    array_each (key, &scene->keys) {
        if (!ok || !has_changed(old, scene, key->name) || string_starts(key->name, "window."))
            continue;
        // A setting is already among the suggestions, and only has to stop being overridden.
        const char *value = string_starts(key->name, "parameters.") ? key->value : NULL;
        ok = draft_set(&draft, key->name, value, error) ||
             error_locate(error, scene->path, key->line);
    }
    if (differ(old, scene, "simulation.count")) draft_recount(&draft);
    ok = ok && draft_commit(&draft, session, error);
    draft_free(&draft);
    return ok;
}

static void reload_scene(Session *session) {
    Error error = {0};
    Scene scene = {0};
    bool ok = scene_read(&scene, session->scene.path, &error);
    // Keys with no line came from the snapshot that the scene loads.
    array_each (key, &session->scene.keys)
        if (!key->line && !pairs_get(&scene.keys, key->name))
            pairs_set(&scene.keys, key->name, key->value);
    if (ok && (differ(&scene, &session->scene, "simulation.behaviour") ||
               differ(&scene, &session->scene, "simulation.load"))) {
        Request request = {.target = scene.path, .tried = &session->scene.watch};
        ok = session_open(session, &request, &error);
    } else if (ok && (ok = apply_changes(session, &scene, &error))) {
        SWAP(session->scene, scene);
    }
    if (!ok) error_locate(&error, scene.path, 0);
    record(session, STALE_SCENE, ok, &error);
    scene_free(&scene);
}

// If `early`, a save may still be going on: the driver compiles while the files settle, and
// nothing comes of it unless they stay as they were read.
static bool start_behaviour(Session *session, bool early) {
    Error error = {0};
    Watch watch = {0};
    Behaviour *behaviour = draft_compile(session, &session->settings,
                                         session_behaviour(session)->path, &watch, &error);
    bool settled = !early || watch_holds(&watch);
    if (settled) {
        SWAP(session->compiling, behaviour);
        SWAP(session->watch, watch);
        if (!session->compiling) record(session, STALE_BEHAVIOUR, false, &error);
    }
    behaviour_destroy(behaviour);
    watch_free(&watch);
    return settled;
}

static bool start_if_edited(Session *session, bool patient) {
    WatchState state = watch_state(&session->watch);
    if (state == WATCH_SAME) return false;
    return (state == WATCH_NEW && start_behaviour(session, true)) ||
           (watch_changed(&session->watch, patient) && start_behaviour(session, false));
}

static void finish_behaviour(Session *session) {
    Error error = {0};
    Behaviour *behaviour = session->compiling;
    session->compiling = NULL;
    if (!behaviour_finish(behaviour, &error)) {
        behaviour_destroy(behaviour);
        record(session, STALE_BEHAVIOUR, false, &error);
        return;
    }
    Draft draft = draft_begin(session);
    session_keep_copy(session, true);
    draft_succeed(&draft, behaviour);
    draft.plan.configure = true;
    settings_pin(&draft.settings, "camera.position");
    settings_pin(&draft.settings, "camera.target");
    bool ok = draft_suggest(&draft, session, &session->scene, &error) &&
              draft_commit(&draft, session, &error);
    draft_free(&draft);
    if (!ok) history_retract(&session->history, session->sim.world.step);
    if (!ok) error_locate(&error, session_behaviour(session)->path, 0);
    if (!record(session, STALE_BEHAVIOUR, ok, &error)) return;
    fprintf(stderr, "motes: reloaded %s\n", session_behaviour(session)->name);
    // It ran `configure` and left a copy to rewind to, and so must a replay.
    outputs_after_command(session, &(Strings){.items = (char *[]){"reload"}, .count = 1});
}

void session_poll(Session *session, bool patient) {
    bool running = session_behaviour(session);
    bool edited = running && start_if_edited(session, patient);
    if (watch_changed(&session->kernels.watch, patient)) {
        // Some files are in both watches, and the save may have come between the two looks.
        edited = edited || (running && start_if_edited(session, patient));
        reload_kernels(session, edited);
    }
    if (!running) return;
    bool finishing = session->compiling && (patient || shader_ready(session->compiling->shader));
    if (finishing) finish_behaviour(session);
    // A scene may have been waiting for a parameter that the shader has only now gained.
    if (!session->compiling && (watch_changed(&session->scene.watch, patient) ||
                                (finishing && session->stale[STALE_SCENE].count)))
        reload_scene(session);
}

bool session_reload(Session *session, Error *error) {
    session_poll(session, true);
    if (!session->just_reloaded) {
        start_behaviour(session, false);
        if (session->compiling) finish_behaviour(session);
    }
    for (int which = 0; which < STALE_COUNT; which++) error_merge(error, &session->stale[which]);
    return !error->count;
}
