#include "run/change.h"

#include "run/setup.h"
#include "run/sizes.h"

#include <string.h>
#include <strings.h>

// Most values need no plan, and a slider or the mouse sets one for every frame.
static bool set_value(Run *run, const char *name, const char *value, Error *error) {
    World *world = run->world;
    if (!settings_route(&name) && world) {
        if (!params_choose(&world->behaviour->params, name, value, error)) return false;
    } else {
        if (!settings_choose(&run->setup.settings, name, value, error)) return false;
        run_follow_settings(run);
    }
    if (world) run_note_choice(run, name, value);
    return true;
}

static bool names_file(const Run *run, const char *name) {
    return !settings_route(&name) && run->world &&
           params_takes_file(&run->world->behaviour->params, name);
}

static bool set_entry(Run *run, const char *name, const char *value, Error *error) {
    if (!settings_entry_keeper(name)->set(run_values(run), name, value, false, error)) return false;
    // A new version, by which others see that the run has changed.
    params_resolve(&run->setup.settings.named);
    run_drive(run);
    return true;
}

char *run_get_entry(const Run *run, const char *name, Error *error) {
    return settings_entry_keeper(name)->get(run_values(run), name, error);
}

void run_note_choice(Run *run, const char *name, bool is_set) {
    shared_follow(run->shared, &run->setup.settings);
    bool drives = false;
    setup_each (part, note_choice) drives |= (*part)->note_choice(run_values(run), name, is_set);
    if (drives) run_drive(run);
}

static bool set_in_place(Run *run, const char *name, const char *value, Error *error) {
    if (settings_is_entry(name)) return set_entry(run, name, value, error);
    return set_value(run, name, value, error);
}

// Checks a value of a parameter. The name of an entry that gives one goes on with `@`.
static bool check_size(const World *world, const char *name, const char *value, Error *error) {
    settings_route(&name);
    size_t length = strcspn(name, "@");
    bool is_parameter = !memchr(name, '.', length), removes_entry = name[length] && !value;
    if (!is_parameter || removes_entry) return true;
    char *parameter = string_format("%.*s", (int)length, name);
    bool ok = sizes_check(world, parameter, value, error);
    free(parameter);
    return ok;
}

// For a change that may resize a table. The new size can fail to fit, and it is then taken back.
static bool set_and_resize(Run *run, const char *name, const char *value, Error *error) {
    World *world = run->world;
    Params params = params_copy(&world->behaviour->params);
    Settings settings = settings_copy(&run->setup.settings);
    bool ok = set_in_place(run, name, value, error) && check_size(world, name, value, error);
    if (ok) {
        sizes_hold(world->behaviour, &world->state);
        ok = world_follow_parameters(world, error);
    }
    if (!ok) {
        SWAP(world->behaviour->params, params);
        SWAP(run->setup.settings, settings);
        run_follow_settings(run);
    }
    run_drive(run);
    params_free(&params);
    settings_free(&settings);
    return ok;
}

static bool may_resize(const Run *run, const char *name) {
    if (!run->world || !world_can_reshape(run->world->behaviour)) return false;
    return settings_is_entry(name) || !settings_route(&name);
}

bool run_sets_in_place(const Run *run, const char *name) {
    if (settings_is_entry(name) || settings_traits(name) & SETTING_NEEDS_PLAN) return false;
    const Params *params = settings_route(&name) ? &run->setup.settings.named
                                                 : &run->world->behaviour->params;
    Slice slice;
    if (!params_slice(params, name, &slice, &(Error){0})) return false;
    return slice.param->form != FORM_FILE && slice.param->form != FORM_BUTTON &&
           !may_resize(run, name);
}

bool run_set(Run *run, const char *name, const char *value, Error *error) {
    if (settings_is_left_out(name, value, error)) return false;
    unsigned traits = settings_traits(name);
    if (!run->world && !(traits & SETTING_OF_WINDOW)) return fail(error, "nothing is running yet");
    if (!(traits & SETTING_NEEDS_PLAN) && !names_file(run, name)) {
        if (may_resize(run, name)) return set_and_resize(run, name, value, error);
        return set_in_place(run, name, value, error);
    }
    Plan plan = run_plan(run);
    if (!plan_set(&plan, name, value, error)) {
        plan_free(&plan);
        return false;
    }
    if (!strcasecmp(name, SETTING(simulation.count))) plan_recount(&plan);
    return run_apply(run, &plan, error);
}

bool run_reset(Run *run, Error *error) {
    Plan plan = run_plan(run);
    plan_restart(&plan, plan.world.count);
    return run_apply(run, &plan, error);
}

static bool explain_no_copy(const Run *run, Error *error) {
    if (run->history.moments.count)
        return fail(error, "there is no copy that far back: the oldest is of step %ju",
                    (uintmax_t)run->history.moments.items[0].step);
    const char *reason = "no copy has been made yet";
    if (run->told_of_history) reason = "the state does not fit in the history budget (--history)";
    if (!run->setup.settings.simulation.history) reason = "history is off (--history)";
    return fail(error, "there is nothing to rewind to: %s", reason);
}

bool run_rewind(Run *run, double steps, Error *error) {
    Plan plan = run_plan(run);
    const Moment *moment = history_find(&run->history, run->world->clock->step, steps);
    if (!moment) {
        plan_free(&plan);
        return explain_no_copy(run, error);
    }
    plan_rewind(&plan, moment);
    plan.holds_sizes = run->hook_resizes;
    if (!run_apply(run, &plan, error)) return false;
    run->shared->paused = true;
    return true;
}

bool run_undo(Run *run, bool redo, Error *error) {
    Plans *from = redo ? &run->undo.future : &run->undo.past;
    if (!from->count && redo) return fail(error, "there is nothing to redo");
    if (!from->count)
        return fail(error, "there is nothing to undo: motes keeps the run from before each reset, "
                           "load, use and count, if it fits in the history budget (--history)");
    Plan plan = run_plan(run);
    plan_return(&plan, &from->items[from->count - 1]);
    plan.undoes = redo ? UNDO_FORWARD : UNDO_BACK;
    return run_apply(run, &plan, error);
}
