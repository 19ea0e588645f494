#include "app/draft.h"

Draft draft_begin(Session *session) {
    Error fault = {0};
    if (session_behaviour(session) && !session_advance(session, 0, true, &fault))
        session_report(&fault);
    Draft draft = {.settings = params_copy(&session->settings), .plan.world = session->sim.world};
    World *world = &draft.plan.world;
    if (!world->behaviour) return draft;
    world->behaviour = behaviour_copy(world->behaviour);
    draft.plan.count = world->store->count;
    draft.plan.unfilled = UINT32_MAX;
    draft.plan.carry = world->store;
    world->store = NULL;
    return draft;
}

void draft_free(Draft *draft) {
    params_free(&draft->settings);
    behaviour_destroy(draft->plan.world.behaviour);
}

static bool wants_guard(const Params *settings) {
    return settings_number(settings, "simulation.loop_budget") > 0;
}

Behaviour *draft_compile(const Session *session, const Params *settings, const char *path,
                         Watch *watch, Error *error) {
    Look look = settings_look(settings, 0, 0);
    const Behaviour *running = session_behaviour(session);
    ShaderOptions options = {session->gpu, session->kernels.folder,
                             running ? running->shader->prelude : NULL, wants_guard(settings),
                             raster_stage(&look)};
    return behaviour_start(path, running && string_is(running->path, path) ? running : NULL,
                           &options, watch, error);
}

void draft_succeed(Draft *draft, Behaviour *behaviour) {
    Behaviour *old = draft->plan.world.behaviour;
    const motes_plugin_info *info = behaviour_info(old);
    bool kept = behaviour_restore_data(behaviour, old->data, info->data_size, info->data_version);
    draft->plan.start |= !kept;
    behaviour->params.layers[LAYER_CHOSEN] = pairs_copy(&old->params.layers[LAYER_CHOSEN]);
    if (kept)
        behaviour->params.layers[LAYER_SUGGESTED] =
            pairs_copy(&old->params.layers[LAYER_SUGGESTED]);
    params_resolve(&behaviour->params);
    behaviour_destroy(old);
    draft->plan.world.behaviour = behaviour;
}

bool draft_suggest(Draft *draft, const Session *session, const Scene *scene, Error *error) {
    Params *settings = &draft->settings;
    pairs_free(&settings->layers[LAYER_SUGGESTED]);
    params_resolve(settings);
    bool ok = settings_suggest_behaviour(settings, draft->plan.world.behaviour, error) &&
              settings_suggest(settings, &session->config, "", error) &&
              settings_suggest(settings, &scene->keys, scene->path, error);
    array_each (key, &scene->keys)
        if (string_starts(key->name, "window."))
            params_unset(settings, LAYER_SUGGESTED, key->name, &(Error){0});
    return ok;
}

static Params *route(Draft *draft, const char **name) {
    return settings_route(name) ? &draft->settings : &draft->plan.world.behaviour->params;
}

bool draft_set(Draft *draft, const char *name, const char *value, Error *error) {
    Params *params = route(draft, &name);
    return value ? params_set(params, LAYER_CHOSEN, name, value, error)
                 : params_unset(params, LAYER_CHOSEN, name, error);
}

void draft_withdraw(Draft *draft, const char *name) {
    Params *params = route(draft, &name);
    params_withdraw(params, LAYER_CHOSEN, name);
}

void draft_recount(Draft *draft) {
    Plan *plan = &draft->plan;
    uint32_t count = (uint32_t)settings_number(&draft->settings, "simulation.count");
    plan->unfilled = plan->count;
    plan->count = count;
    plan->start = plan->configure = true;
}

void draft_restart(Draft *draft, uint32_t count, Store *cloud) {
    Plan *plan = &draft->plan;
    plan->world.step = 0;
    plan->world.time = 0;
    *plan = (Plan){plan->world,    count,
                   .start = true,  .configure = true,
                   .carry = cloud, .fit = settings_number(&draft->settings, "simulation.fit") != 0};
}

// The guard is compiled in or out, and only now is it certain which is wanted.
static bool match_guard(Draft *draft, const Session *session, Error *error) {
    const Behaviour *old = draft->plan.world.behaviour;
    if (old->shader->guard == wants_guard(&draft->settings)) return true;
    Watch watch = {0};
    Behaviour *behaviour = draft_compile(session, &draft->settings, old->path, &watch, error);
    watch_free(&watch);
    if (!behaviour || !behaviour_finish(behaviour, error))
        return behaviour_destroy(behaviour), false;
    draft_succeed(draft, behaviour);
    return true;
}

bool draft_commit(Draft *draft, Session *session, Error *error) {
    Plan *plan = &draft->plan;
    if (!match_guard(draft, session, error)) return false;
    settings_inputs(&draft->settings, plan->count, &plan->world.inputs);
    bool ok = sim_adopt(&session->sim, plan, error);
    plan->world.behaviour = NULL;
    session_relay(session);
    if (!ok) return false;
    SWAP(session->settings, draft->settings);
    // The layers say what a fresh start would get, and the value says what there is.
    Slice count;
    if (params_slice(&session->settings, "simulation.count", &count, error))
        count.param->values[0] = plan->count;
    history_trim(&session->history,
                 (size_t)settings_number(&session->settings, "simulation.history"));
    session->fault.count = 0;
    return true;
}
