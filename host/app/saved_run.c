#include "app/saved_run.h"

#include "base/number.h"
#include "base/path.h"

static const char *const layer_prefixes[LAYER_COUNT] = {"suggested.", "chosen."};
static const char CONFIGURED[] = "configured."; // For a suggestion that came from `configure`.

static void put_layer(Pairs *state, const Params *params, Layer layer) {
    array_each (pair, &params->layers[layer]) {
        bool configured = pair->line == HOOKS_FROM_CONFIGURE;
        char *name =
            string_format("%s%s", configured ? CONFIGURED : layer_prefixes[layer], pair->name);
        pairs_set(state, name, pair->value);
        free(name);
    }
}

static void get_layer(const Pairs *state, Params *params, Layer layer) {
    pairs_free(&params->layers[layer]);
    array_each (pair, state) {
        bool configured = layer == LAYER_SUGGESTED && string_starts(pair->name, CONFIGURED);
        const char *prefix = configured ? CONFIGURED : layer_prefixes[layer];
        if (!string_starts(pair->name, prefix)) continue;
        Pair *added = pairs_set(&params->layers[layer], pair->name + strlen(prefix), pair->value);
        if (configured) added->line = HOOKS_FROM_CONFIGURE;
    }
}

static void put_number(Pairs *state, const char *name, double value) {
    pairs_set(state, name, number_double(value).text);
}

bool saved_run_write(Session *session, const char *path, Error *error) {
    const World *world = &session->sim.world;
    const Behaviour *behaviour = world->behaviour;
    Snapshot snapshot = {.data = behaviour->data,
                         .data_size = behaviour_info(behaviour)->data_size,
                         .rows = store_rows(world->store)};
    Pairs *state = &snapshot.state;
    scene_describe(path, behaviour, &session->settings, state);
    pairs_set(state, "run.name", behaviour->name);
    char *real = path_real(behaviour->path);
    if (strpbrk(pairs_get(state, "simulation.behaviour"), "./")) pairs_set(state, "run.file", real);
    free(real);
    put_number(state, "run.step", (double)world->step);
    put_number(state, "run.time", world->time);
    put_number(state, "run.data_version", behaviour_info(behaviour)->data_version);
    put_number(state, "run.pointer_x", world->inputs.pointer[0]);
    put_number(state, "run.pointer_y", world->inputs.pointer[1]);
    put_number(state, "run.pointer_z", world->inputs.pointer[2]);
    put_number(state, "run.pointer_down", world->inputs.pointer_down);
    put_layer(state, &behaviour->params, LAYER_SUGGESTED);
    put_layer(state, &behaviour->params, LAYER_CHOSEN);
    bool ok = snapshot_save(path, &snapshot, error);
    pairs_free(state);
    return ok;
}

void saved_run_scene(const Snapshot *snapshot, const char *path, Scene *scene) {
    *scene = (Scene){.path = string_copy(path)};
    Params known = settings_create();
    array_each (pair, &snapshot->state)
        if (params_slice(&known, pair->name, &(Slice){0}, &(Error){0}))
            pairs_set(&scene->keys, pair->name, pair->value);
    params_free(&known);
    // The shader is beside the snapshot if they were moved together, and otherwise where it was.
    const char *target = pairs_get(&snapshot->state, "simulation.behaviour"),
               *was = pairs_get(&snapshot->state, "run.file");
    char *beside = target ? scene_resolve_target(path, target) : NULL;
    if (beside)
        pairs_set(&scene->keys, "simulation.behaviour",
                  was && !path_is_file(beside) && path_is_file(was) ? was : beside);
    free(beside);
}

static double get_number(const Snapshot *snapshot, const char *name, double least, double most,
                         bool *ok) {
    const char *text = pairs_get(&snapshot->state, name);
    double value = 0;
    *ok &= text && number_parse(text, &value) && value >= least && value <= most;
    return *ok ? value : 0;
}

bool saved_run_restore(Snapshot *snapshot, const char *path, Draft *draft, Error *error) {
    Plan *plan = &draft->plan;
    World *world = &plan->world;
    bool ok = true;
    world->step = (uint64_t)get_number(snapshot, "run.step", 0, 9e15, &ok);
    world->time = get_number(snapshot, "run.time", -1e300, 1e300, &ok);
    world->inputs.pointer[0] = (float)get_number(snapshot, "run.pointer_x", -3.5e38, 3.5e38, &ok);
    world->inputs.pointer[1] = (float)get_number(snapshot, "run.pointer_y", -3.5e38, 3.5e38, &ok);
    world->inputs.pointer[2] = (float)get_number(snapshot, "run.pointer_z", -3.5e38, 3.5e38, &ok);
    world->inputs.pointer_down = get_number(snapshot, "run.pointer_down", 0, 1, &ok) != 0;
    uint32_t version = (uint32_t)get_number(snapshot, "run.data_version", 0, UINT32_MAX, &ok);
    if (!ok || !snapshot->rows.count)
        return fail_at(error, path, 0, "the snapshot lacks its step, time, pointer or particles");

    Behaviour *behaviour = world->behaviour;
    bool same = string_is(behaviour->name, pairs_get(&snapshot->state, "run.name"));
    bool resumes =
        same && behaviour_restore_data(behaviour, snapshot->data, snapshot->data_size, version);
    if (resumes) get_layer(&snapshot->state, &behaviour->params, LAYER_SUGGESTED);
    if (same) get_layer(&snapshot->state, &behaviour->params, LAYER_CHOSEN);
    params_resolve(&behaviour->params);
    *plan = (Plan){*world,
                   snapshot->rows.count,
                   .start = !resumes,
                   .configure = !resumes,
                   .unfilled = UINT32_MAX,
                   .rows = &snapshot->rows};
    return true;
}
