#include "run/sizes.h"

#include <math.h>

static bool is_given_by(Quantity quantity, const Param *param) {
    return quantity.uniform && token_is(quantity.uniform, param->name);
}

// The value of one component of the parameter that gives the tables in `state` their shapes, or NaN
// if it shapes none. Where tables disagree, as after an edit, the largest loses the least.
static double value_in_state(const Behaviour *behaviour, const State *state, const Param *param,
                             uint32_t component) {
    double value = NAN;
    array_each (spec, &behaviour->shader->outline.tables) {
        const Resource *cells = state_find(state, spec->resource);
        TableShape shape;
        if (!cells || !table_shape_of(cells, &shape)) continue;
        for (uint32_t axis = 0; axis < 3; axis++) {
            if (is_given_by(spec->size[axis], param)) value = fmax(value, shape.size[axis]);
            if (is_given_by(spec->box, param) && axis % param->type.width == component)
                value = fmax(value, shape.box[axis]);
        }
    }
    return value;
}

// With `drops_others`, a parameter that is no size or box stops being driven.
static void hold(Behaviour *behaviour, const State *state, bool drops_others) {
    array_each (param, &behaviour->params.list) {
        if (!param->driven) continue;
        double *held = memory_copy(param->driven, param_size(param) * sizeof *held);
        for (uint32_t c = 0; c < param_size(param); c++) {
            double value = value_in_state(behaviour, state, param, c);
            if (!isnan(held[c]) && (drops_others || !isnan(value))) held[c] = value;
        }
        params_drive(&behaviour->params, param, held);
        free(held);
    }
}

void sizes_hold(Behaviour *behaviour, const State *state) {
    if (!world_can_reshape(behaviour)) return;
    hold(behaviour, state, false);
    // A driven unit or repeat may be out of range just now, as in silence. Only a step needs those.
    if (!world_check_parameters(behaviour, &(Error){0})) hold(behaviour, state, true);
}

void sizes_hold_all(Behaviour *behaviour, const State *state) {
    array_each (param, &behaviour->params.list) {
        if (param->driven || param_is_text(param)) continue;
        double *held = memory_new(param_size(param) * sizeof *held);
        for (uint32_t c = 0; c < param_size(param); c++)
            held[c] = value_in_state(behaviour, state, param, c);
        params_drive(&behaviour->params, param, held);
        free(held);
    }
}

void sizes_release(Behaviour *behaviour) {
    array_each (param, &behaviour->params.list) params_drive(&behaviour->params, param, NULL);
}

// Whether the value in force may be a suggestion from `before_step`, `key` or `pointer`.
static bool is_passing_suggestion(const Behaviour *behaviour, const Param *param) {
    const motes_plugin_info *info = behaviour_info(behaviour);
    if (!info->before_step && !info->key && !info->pointer) return false;
    if (params_in_rank(&behaviour->params, RANK_CHOSEN, param)) return false;
    array_each (pair, &behaviour->params.ranks[RANK_SUGGESTED])
        if (string_is(pair->name, param->name)) return pair->line != HOOKS_FROM_CONFIGURE;
    return false;
}

bool sizes_move(const Behaviour *behaviour, const TableSpec *spec) {
    array_each (param, &behaviour->params.list) {
        bool shapes_table = is_given_by(spec->box, param);
        for (int axis = 0; axis < 3; axis++) shapes_table |= is_given_by(spec->size[axis], param);
        if (shapes_table && (param->driven || is_passing_suggestion(behaviour, param))) return true;
    }
    return false;
}

bool sizes_check(const World *world, const char *name, const char *value, Error *error) {
    Behaviour trial = *world->behaviour;
    trial.params = params_copy(&world->behaviour->params);
    sizes_hold(&trial, &world->state);
    Slice slice;
    bool ok = params_choose(&trial.params, name, value, error) &&
              params_slice(&trial.params, name, &slice, error);
    if (ok) params_drive(&trial.params, slice.param, NULL);
    if (ok) ok = world_check_parameters(&trial, error);
    params_free(&trial.params);
    return ok;
}
