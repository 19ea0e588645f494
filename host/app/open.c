// Starts a behaviour, a scene, a snapshot or a point file.
#include "app/cloud.h"
#include "app/saved_run.h"
#include "base/number.h"
#include "base/path.h"
#include "behaviour/locate.h"
#include "io/points.h"

// Everything that is gathered before the swap. Afterwards it holds what was replaced.
typedef struct {
    const Request *request;
    Draft draft;
    const char *target, *load;
    bool switches; // To another behaviour or scene, rather than loading points into this one.
    Scene scene;
    Snapshot *snapshot;
    Store *cloud;
    Watch watch;
} Opening;

// Its settings come first, so that a scene which loads it can change them.
static bool read_snapshot(Opening *opening, const char **target, Error *error) {
    if (!(opening->snapshot = snapshot_open(opening->load, error))) return false;
    Scene saved;
    saved_run_scene(opening->snapshot, opening->load, &saved);
    array_each (key, &saved.keys)
        if (!pairs_get(&opening->scene.keys, key->name))
            pairs_set(&opening->scene.keys, key->name, key->value);
    if (!opening->scene.path) opening->scene.path = string_copy(saved.path);
    scene_free(&saved);
    if (*target) return true;
    *target = pairs_get(&opening->scene.keys, "simulation.behaviour");
    return !*target || !*path_extension(*target) || path_is_file(*target) ||
           fail_at(error, opening->load, 0,
                   "it needs %s, which is missing; name another with `motes TARGET --load %s`",
                   *target, opening->load);
}

static bool read_files(Opening *opening, Error *error) {
    const char *target = opening->request->target;
    opening->load = opening->request->load;
    if (target && path_has_extension(target, ".ini")) {
        if (!scene_read_target(&opening->scene, target, error)) return false;
        if (!opening->load) opening->load = pairs_get(&opening->scene.keys, "simulation.load");
        target = pairs_get(&opening->scene.keys, "simulation.behaviour");
    } else if (target && (path_has_extension(target, ".motes") || points_can_open(target))) {
        if (opening->load)
            return fail(error, "both %s and %s hold particles: give one", target, opening->load);
        opening->load = target;
        target = NULL;
    }
    if (opening->load && path_has_extension(opening->load, ".motes")) {
        if (!read_snapshot(opening, &target, error)) return false;
    } else if (opening->load && !points_can_open(opening->load)) {
        return fail(error, "cannot load %s: motes loads .csv, .ply and .motes files",
                    opening->load);
    }
    opening->target = target;
    opening->switches = target || opening->scene.path || !opening->draft.plan.world.behaviour;
    return true;
}

static Pairs *remembered_for(Session *session, const Behaviour *behaviour) {
    char *path = path_real(behaviour->path);
    array_each (remembered, &session->remembered)
        if (string_is(remembered->path, path)) return free(path), &remembered->chosen;
    array_push(&session->remembered, (Remembered){.path = path});
    return &session->remembered.items[session->remembered.count - 1].chosen;
}

static int line_of(const Scene *scene, const char *name) {
    array_each (key, &scene->keys)
        if (string_is(key->name, name)) return key->line;
    return 0;
}

static bool build_behaviour(Opening *opening, Session *session, Error *error) {
    Behaviour **slot = &opening->draft.plan.world.behaviour;
    const char *target = opening->target ? opening->target
                         : *slot         ? (*slot)->path
                                         : pairs_get(&session->config, "simulation.behaviour");
    char *path = locate_behaviour(target ? target : "", error);
    if (!path)
        return opening->scene.path &&
               error_locate(error, opening->scene.path,
                            line_of(&opening->scene, "simulation.behaviour"));
    if (*slot) {
        Pairs *chosen = remembered_for(session, *slot);
        pairs_free(chosen);
        *chosen = pairs_copy(&(*slot)->params.layers[LAYER_CHOSEN]);
    }
    behaviour_destroy(*slot);
    *slot = draft_compile(session, &opening->draft.settings, path, &opening->watch, error);
    free(path);
    if (!*slot || !behaviour_finish(*slot, error)) return false;
    // A scene gives the same parameters whatever ran before it.
    if (!opening->scene.watch.count)
        (*slot)->params.layers[LAYER_CHOSEN] = pairs_copy(remembered_for(session, *slot));
    params_resolve(&(*slot)->params);
    return true;
}

static bool choose_settings(Opening *opening, const Session *session, Error *error) {
    Draft *draft = &opening->draft;
    Error ignored = {0};
    // A flag that gave way to the last scene or snapshot counts again.
    array_each (flag, &session->flags)
        if (pairs_get(&session->scene.keys, flag->name) &&
            !pairs_get(&draft->settings.layers[LAYER_CHOSEN], flag->name))
            params_set(&draft->settings, LAYER_CHOSEN, flag->name, flag->value, &ignored);
    // Hooks work out parameters from these, so no earlier command may reach into a scene by them.
    const char *inputs[] = {"simulation.count", "simulation.seed", "simulation.dt"};
    if (opening->scene.path && !opening->request->keep) {
        for (size_t i = 0; i < COUNT_OF(inputs); i++)
            draft_set(draft, inputs[i], pairs_get(&session->flags, inputs[i]), &ignored);
        draft->plan.world.inputs = (Inputs){0}; // The pointer: the rest follow from the settings.
    }
    array_each (key, &opening->scene.keys)
        if (!string_starts(key->name, "window."))
            params_unset(&draft->settings, LAYER_CHOSEN, key->name, &ignored);
    const char *camera[] = {"camera.position", "camera.target", "camera.fov"};
    Params before = params_copy(&session->settings);
    for (size_t i = 0; i < COUNT_OF(camera); i++) {
        settings_pin(&before, camera[i]);
        draft_set(draft, camera[i],
                  opening->request->keep ? pairs_get(&before.layers[LAYER_CHOSEN], camera[i])
                                         : NULL,
                  &ignored);
    }
    params_free(&before);
    return draft_suggest(draft, session, &opening->scene, error);
}

static bool choose(Draft *draft, const Pair *pair, Error *error) {
    return settings_check_section(draft->plan.world.behaviour, pair->name, error) &&
           draft_set(draft, pair->name, pair->value, error);
}

static bool choose_values(Opening *opening, Error *error) {
    array_each (key, &opening->scene.keys)
        if (string_starts(key->name, "parameters.") && !choose(&opening->draft, key, error))
            return error_locate(error, opening->scene.path, key->line);
    if (opening->request->flags)
        array_each (flag, opening->request->flags)
            if (!choose(&opening->draft, flag, error)) return false;
    return true;
}

static bool plan_particles(Opening *opening, Session *session, Error *error) {
    Draft *draft = &opening->draft;
    if (opening->snapshot && !saved_run_restore(opening->snapshot, opening->load, draft, error))
        return false;
    if (!choose_values(opening, error)) return false;
    if (opening->snapshot) return true;
    if (opening->load &&
        !(opening->cloud = cloud_load(session, opening->load, draft->plan.world.behaviour, error)))
        return false;
    if (opening->request->keep && !opening->load && draft->plan.carry) {
        draft->plan.start = draft->plan.configure = true;
        return true;
    }
    uint32_t count = opening->cloud
                         ? opening->cloud->count
                         : (uint32_t)settings_number(&draft->settings, "simulation.count");
    draft_restart(draft, count, opening->cloud);
    return true;
}

static void tell_of_count(const Opening *opening, Session *session) {
    const char *name = "simulation.count",
               *flag = opening->request->flags ? pairs_get(opening->request->flags, name) : NULL;
    uint32_t count = session->sim.world.store->count;
    const char *asked = flag ? flag : pairs_get(&opening->scene.keys, name);
    double wanted = 0;
    if (opening->load && asked && number_parse_count(asked, &wanted) && wanted != count)
        session_notice(session, "%s sets the count to %u; change it with the count command",
                       opening->load, count);
    bool chosen = opening->load || opening->request->keep ||
                  pairs_get(&session->settings.layers[LAYER_CHOSEN], name) ||
                  pairs_get(&opening->scene.keys, name) || pairs_get(&session->config, name);
    bool lowered = count < settings_usual_count(session_behaviour(session));
    if (chosen || !lowered || !session->gpu->software || session->told_of_software) return;
    session_notice(
        session,
        "%s is a software renderer, so the default count is lowered to %u; --count chooses another",
        session->gpu->name, count);
    session->told_of_software = true;
}

static void settle(Opening *opening, Session *session) {
    tell_of_count(opening, session);
    bool continues = opening->request->keep && !opening->load;
    if (!continues) {
        session_forget_past(session);
        char *path = opening->cloud ? string_copy(opening->load) : NULL;
        SWAP(session->cloud, opening->cloud);
        SWAP(session->cloud_path, path);
        free(path);
        if (session->cloud) cloud_advise(session);
    }
    if (!opening->switches) return;
    SWAP(session->scene, opening->scene);
    SWAP(session->watch, opening->watch);
    behaviour_destroy(session->compiling);
    session->compiling = NULL;
    session->stale[STALE_BEHAVIOUR].count = session->stale[STALE_SCENE].count = 0;
    if (session_behaviour(session)->shader->rewrite.has_prints &&
        settings_number(&session->settings, "simulation.watch") < 0)
        session_notice(
            session,
            "motes_print shows nothing until a particle is watched: use --watch ID, or click one");
}

bool session_open(Session *session, const Request *request, Error *error) {
    Opening opening = {.request = request, .draft = draft_begin(session)};
    bool ok = read_files(&opening, error) &&
              (!opening.switches || (build_behaviour(&opening, session, error) &&
                                     choose_settings(&opening, session, error))) &&
              plan_particles(&opening, session, error);
    bool copies = ok && request->keep && session_behaviour(session);
    if (copies) session_keep_copy(session, true);
    ok = ok && draft_commit(&opening.draft, session, error);
    if (copies && !ok) history_retract(&session->history, session->sim.world.step);
    if (!ok && request->tried) watch_include(request->tried, &opening.watch);
    if (ok) {
        settle(&opening, session);
    } else if (!session_behaviour(session)) {
        // With nothing else to run, these are the files to wait on.
        watch_include(&opening.watch, &opening.scene.watch);
        SWAP(session->watch, opening.watch);
    }
    draft_free(&opening.draft);
    scene_free(&opening.scene);
    snapshot_close(opening.snapshot);
    store_destroy(opening.cloud);
    watch_free(&opening.watch);
    return ok;
}
