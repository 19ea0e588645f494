#include "run/change.h"

#include "run/layers.h"
#include "run/setup.h"
#include "run/sizes.h"

#include <math.h>
#include <string.h>
#include <strings.h>

// Most values need no plan, and a slider or the mouse sets one for every frame.
static bool set_value(Layer *layer, const char *name, const char *value, Error *error) {
    World *world = layer->world;
    if (!settings_route(&name) && world) {
        if (!params_choose(&world->behaviour->params, name, value, error)) return false;
    } else {
        if (!settings_choose(&layer->setup.settings, name, value, error)) return false;
        layer_follow_settings(layer);
    }
    if (world) layer_note_choice(layer, name, value);
    return true;
}

static bool names_file(const Layer *layer, const char *name) {
    return !settings_route(&name) && layer->world &&
           params_takes_file(&layer->world->behaviour->params, name);
}

static bool set_entry(Layer *layer, const char *name, const char *value, Error *error) {
    if (!settings_entry_keeper(name)->set(layer_values(layer), name, value, false, error))
        return false;
    // A new version, by which others see that the run has changed.
    params_resolve(&layer->setup.settings.named);
    layer_drive(layer);
    return true;
}

char *layer_get_entry(const Layer *layer, const char *name, Error *error) {
    return settings_entry_keeper(name)->get(layer_values(layer), name, error);
}

void layer_note_choice(Layer *layer, const char *name, bool is_set) {
    if (layer_is_main(layer)) shared_follow(layer->shared, &layer->setup.settings);
    bool drives = false;
    setup_each (part, note_choice)
        drives |= (*part)->note_choice(layer_values(layer), name, is_set);
    if (drives) layer_drive(layer);
}

static bool set_in_place(Layer *layer, const char *name, const char *value, Error *error) {
    if (settings_is_entry(name)) return set_entry(layer, name, value, error);
    return set_value(layer, name, value, error);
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
static bool set_and_resize(Layer *layer, const char *name, const char *value, Error *error) {
    World *world = layer->world;
    Params params = params_copy(&world->behaviour->params);
    Settings settings = settings_copy(&layer->setup.settings);
    bool ok = set_in_place(layer, name, value, error) && check_size(world, name, value, error);
    if (ok) {
        sizes_hold(world->behaviour, &world->state);
        ok = world_follow_parameters(world, error);
    }
    if (!ok) {
        SWAP(world->behaviour->params, params);
        SWAP(layer->setup.settings, settings);
        layer_follow_settings(layer);
    }
    layer_drive(layer);
    params_free(&params);
    settings_free(&settings);
    return ok;
}

static bool may_resize(const Layer *layer, const char *name) {
    if (!layer->world || !world_can_reshape(layer->world->behaviour)) return false;
    return settings_is_entry(name) || !settings_route(&name);
}

bool layer_sets_in_place(const Layer *layer, const char *name) {
    if (settings_is_entry(name) || settings_traits(name) & SETTING_NEEDS_PLAN) return false;
    const Params *params =
        settings_route(&name) ? &layer->setup.settings.named : &layer->world->behaviour->params;
    Slice slice;
    if (!params_slice(params, name, &slice, &(Error){0})) return false;
    return slice.param->form != FORM_FILE && slice.param->form != FORM_BUTTON &&
           !may_resize(layer, name);
}

bool layer_set(Layer *layer, const char *name, const char *value, Error *error) {
    if (settings_is_left_out(name, value, error)) return false;
    if (layer->leader && layers_share_setting(name)) layer = layer->shared->main;
    unsigned traits = settings_traits(name);
    if (!layer->world && !(traits & SETTING_OF_WINDOW))
        return fail(error, "nothing is running yet");
    if (!(traits & SETTING_NEEDS_PLAN) && !names_file(layer, name)) {
        if (may_resize(layer, name)) return set_and_resize(layer, name, value, error);
        return set_in_place(layer, name, value, error);
    }
    Plan plan = layer_plan(layer);
    if (!plan_set(&plan, name, value, error)) {
        plan_free(&plan);
        return false;
    }
    if (!strcasecmp(name, SETTING(simulation.count))) plan_recount(&plan);
    return layer_apply(layer, &plan, error);
}

bool layer_reset(Layer *layer, bool with_others, Error *error) {
    Plan plan = layer_plan(layer);
    plan_restart(&plan, plan.world.count);
    plan.resets_layers = with_others;
    if (!layer_apply(layer, &plan, error)) return false;
    array_each (other, &layer->setup.layers) {
        Error own = {0};
        if (with_others && !layer_reset(*other, false, &own)) layer_fault(*other, &own);
    }
    return true;
}

static bool explain_no_copy(const Layer *layer, Error *error) {
    if (layer->history.moments.count)
        return fail(error, "there is no copy that far back: the oldest is of step %ju",
                    (uintmax_t)layer->history.moments.items[0].step);
    const char *reason = "no copy has been made yet";
    if (layer->told_of_history) reason = "the state does not fit in the history budget (--history)";
    if (!layer->setup.settings.simulation.history) reason = "history is off (--history)";
    return fail(error, "there is nothing to rewind to: %s", reason);
}

bool layer_rewind(Layer *layer, double steps, Error *error) {
    Plan plan = layer_plan(layer);
    const Moment *moment = history_find(&layer->history, layer->world->clock->step, steps);
    if (!moment) {
        plan_free(&plan);
        return explain_no_copy(layer, error);
    }
    plan_rewind(&plan, moment);
    plan.holds_sizes = layer->hook_resizes;
    if (!layer_apply(layer, &plan, error)) return false;
    layer->shared->paused = true;
    return true;
}

void layer_rewind_others(Layer *layer, double seconds) {
    array_each (each, &layer->setup.layers) {
        Layer *other = *each;
        const World *world = other->world;
        double wanted = world->clock->time + other->owed - seconds;
        double steps = ceil((world->clock->time - wanted) / world->inputs.dt - 1e-6);
        const History *history = &other->history;
        if (!history->moments.count) continue;
        double oldest = (double)world->clock->step - (double)history->moments.items[0].step;
        if (steps > 0 && oldest >= 0) layer_rewind(other, MIN(steps, oldest), &(Error){0});
        other->owed = wanted - other->world->clock->time;
    }
}

bool layer_undo(Layer *layer, bool redo, Error *error) {
    Plans *from = redo ? &layer->undo.future : &layer->undo.past;
    if (!from->count && redo) return fail(error, "there is nothing to redo");
    if (!from->count)
        return fail(error, "there is nothing to undo: motes keeps the run from before each reset, "
                           "load, use, switch, layer and count, if it fits in the history "
                           "budget (--history)");
    Plan plan = layer_plan(layer);
    plan_return(&plan, &from->items[from->count - 1]);
    plan.undoes = redo ? UNDO_FORWARD : UNDO_BACK;
    bool with_others = plan.resets_layers;
    if (!layer_apply(layer, &plan, error)) return false;
    array_each (other, &layer->setup.layers)
        if (with_others) layer_undo(*other, redo, &(Error){0});
    return true;
}
