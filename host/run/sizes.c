#include "run/sizes.h"

#include <math.h>

bool sizes_can_change(const Behaviour *behaviour) {
    const Outline *outline = &behaviour->shader->outline;
    return outline->grids.count || outline->repeats.count;
}

static bool are_valid(const Behaviour *behaviour, Error *error) {
    array_each (spec, &behaviour->shader->outline.grids)
        if (!grid_shape_wanted(behaviour, spec, 1, &(GridShape){0}, error)) return false;
    Stages stages = {0};
    bool ok = stages_plan(&stages, behaviour, error);
    array_free(&stages);
    return ok;
}

static bool is_given_by(Quantity quantity, const Param *param) {
    return quantity.uniform && token_is(quantity.uniform, param->name);
}

// The value of one component of the parameter that gives the grids in `state` their shapes, or NaN
// if it shapes none. Where grids disagree, as after an edit, the largest loses the least.
static double value_in_state(const Behaviour *behaviour, const State *state, const Param *param,
                             uint32_t component) {
    double value = NAN;
    array_each (spec, &behaviour->shader->outline.grids) {
        char *name = string_format(RESOURCE_GRID ".%s", spec->name->text);
        const Resource *grid = state_find(state, name);
        free(name);
        GridShape shape;
        if (!grid || !grid_shape_of(grid, &shape)) continue;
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
    if (!sizes_can_change(behaviour)) return;
    hold(behaviour, state, false);
    // A driven unit or repeat may be out of range just now, as in silence. Only a step needs those.
    if (!are_valid(behaviour, &(Error){0})) hold(behaviour, state, true);
}

bool sizes_check(const World *world, const char *name, const char *value, Error *error) {
    Behaviour trial = *world->behaviour;
    trial.params = params_copy(&world->behaviour->params);
    sizes_hold(&trial, &world->state);
    Slice slice;
    bool ok = params_choose(&trial.params, name, value, error) &&
              params_slice(&trial.params, name, &slice, error);
    if (ok) params_drive(&trial.params, slice.param, NULL);
    ok = ok && are_valid(&trial, error);
    params_free(&trial.params);
    return ok;
}
