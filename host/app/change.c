// Changes to the running simulation that keep its code.
#include "app/draft.h"
#include "base/path.h"

#include <strings.h>

// Most values need no rebuilding, and a slider or the mouse sets one for every frame.
static bool set_in_place(Session *session, const char *name, const char *value, Error *error) {
    World *world = &session->sim.world;
    Draft live = {.settings = session->settings, .plan.world = *world};
    bool ok = draft_set(&live, name, value, error);
    session->settings = live.settings;
    if (world->store) settings_inputs(&session->settings, world->store->count, &world->inputs);
    return ok;
}

bool session_set(Session *session, const char *name, const char *value, Error *error) {
    bool is_load = !strcasecmp(name, "simulation.load");
    if (is_load || !strcasecmp(name, "simulation.behaviour")) {
        if (!value) return fail(error, "%s cannot be unset; choose another with `use`", name);
        return session_open(
            session, is_load ? &(Request){.load = value} : &(Request){.target = value}, error);
    }
    bool is_count = !strcasecmp(name, "simulation.count");
    bool rebuilds = is_count || !strcasecmp(name, "simulation.loop_budget") ||
                    !strcasecmp(name, "simulation.history");
    if (!session_behaviour(session) && strncasecmp(name, "window.", strlen("window.")) != 0)
        return fail(error, "nothing is running yet");
    if (!rebuilds) return set_in_place(session, name, value, error);

    Draft draft = draft_begin(session);
    bool ok = draft_set(&draft, name, value, error);
    if (ok && is_count) draft_recount(&draft);
    ok = ok && draft_commit(&draft, session, error);
    draft_free(&draft);
    return ok;
}

static void forget_trails(Session *session) {
    for (size_t i = 0; i < COUNT_OF(session->renderers); i++)
        renderer_forget(&session->renderers[i]);
}

void session_forget_past(Session *session) {
    history_clear(&session->history);
    forget_trails(session);
    session->outputs.restarted = true;
}

bool session_reset(Session *session, Error *error) {
    Draft draft = draft_begin(session);
    draft_restart(&draft, draft.plan.count, session->cloud);
    bool ok = draft_commit(&draft, session, error);
    draft_free(&draft);
    if (ok) session_forget_past(session);
    return ok;
}

bool session_rewind(Session *session, double steps, Error *error) {
    Draft draft = draft_begin(session);
    Plan *plan = &draft.plan;
    const Moment *moment = history_find(&session->history, plan->world.step, steps);
    if (moment) {
        plan->world.step = moment->step;
        plan->world.time = moment->time;
        plan->count = moment->store->count;
        plan->carry = moment->store;
        plan->configure = plan->count != session->sim.world.store->count;
        // After `use ... keep` the block may be another plugin's, even if it fits.
        if (path_is_same(plan->world.behaviour->path, moment->owner))
            behaviour_restore_data(plan->world.behaviour, moment->data, moment->data_size,
                                   moment->data_version);
    } else if (session->history.moments.count) {
        fail(error, "there is no copy that far back: the oldest is of step %ju",
             (uintmax_t)session->history.moments.items[0].step);
    } else {
        fail(error, "there is nothing to rewind to: %s",
             settings_number(&session->settings, "simulation.history") == 0
                 ? "history is off (--history)"
             : session->told_of_history ? "the state does not fit in the history budget (--history)"
                                        : "no copy has been made yet");
    }
    bool ok = moment && draft_commit(&draft, session, error);
    draft_free(&draft);
    if (!ok) return false;
    history_arrive(&session->history, moment);
    forget_trails(session);
    session->paused = true;
    return true;
}
