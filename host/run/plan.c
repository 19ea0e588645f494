#include "run/plan.h"

#include "lib/path.h"
#include "render/raster.h"
#include "run/layers.h"
#include "run/setup.h"
#include "run/sizes.h"
#include "step/resources.h"

static Setup setup_copy(const Setup *setup) {
    return (Setup){settings_copy(&setup->settings), scene_copy(&setup->scene),
                   string_copy(setup->points_file), string_copy(setup->points_columns),
                   pairs_copy(&setup->grid_files),  layers_copy(&setup->layers)};
}

void setup_free(Setup *setup) {
    settings_free(&setup->settings);
    scene_free(&setup->scene);
    free(setup->points_file);
    free(setup->points_columns);
    pairs_free(&setup->grid_files);
    layers_free(&setup->layers);
}

Plan plan_create(const World *world, const Setup *setup) {
    Plan plan = {.setup = setup_copy(setup)};
    if (world)
        plan.world = (WorldPlan){.behaviour = behaviour_copy(world->behaviour),
                                 .inputs = world->inputs,
                                 .count = world->asked_count,
                                 .from = state_share(&world->state),
                                 .first_filled = UINT32_MAX};
    return plan;
}

void plan_free(Plan *plan) {
    behaviour_destroy(plan->world.behaviour);
    state_free(&plan->world.from);
    setup_free(&plan->setup);
    pairs_free(&plan->files_to_load);
    *plan = (Plan){0};
}

Behaviour *plan_compile(const Shared *shared, const Settings *settings, const Behaviour *running,
                        const char *path, const Pairs *spare, Watch *watch, Error *error) {
    const Device *device = shared->device;
    const Pairs *replayed = shared_replayed_code(shared, path);
    HeldCode held = {replayed ? replayed : spare, .wins = replayed != NULL};
    Look look = settings_look(settings, 0, 0);
    ShaderOptions options = {.gpu = device->gpu,
                             .library = device->kernels.folder,
                             .prelude = running ? running->shader->prelude : NULL,
                             .guard = settings->simulation.loop_budget > 0,
                             .drawing = raster_program_kind(&look)};
    bool is_running = running && string_is(running->path, path);
    if (is_running) options.pieces = running->shader->pieces;
    if (is_running && !held.code) watch_keep_held(watch, &running->files);
    return behaviour_start(path, is_running ? running : NULL, held, &options, watch, error);
}

void plan_replace_code(Plan *plan, Behaviour *behaviour) {
    Behaviour *old = plan->world.behaviour;
    for (Rank rank = 0; rank < RANK_COUNT; rank++)
        params_replace(&behaviour->params, rank, &old->params.ranks[rank]);
    behaviour_destroy(old);
    plan->world.behaviour = behaviour;
}

bool plan_suggest(Plan *plan, const Pairs *config, Error *error) {
    Settings *settings = &plan->setup.settings;
    const Scene *scene = &plan->setup.scene;
    bool ok = settings_suggest_behaviour(settings, plan->world.behaviour, error) &&
              settings_suggest(settings, config, "", error) &&
              settings_suggest(settings, &scene->keys, scene->path, error);
    array_each (key, &scene->keys)
        if (settings_traits(key->name) & SETTING_OF_WINDOW) settings_unsuggest(settings, key->name);
    return ok;
}

static bool set_entry(Plan *plan, const char *name, const char *value, bool from_scene,
                      Error *error) {
    Values values = {&plan->world.behaviour->params, &plan->setup.settings};
    return settings_entry_keeper(name)->set(values, name, value, from_scene, error);
}

bool plan_set(Plan *plan, const char *name, const char *value, Error *error) {
    if (settings_is_left_out(name, value, error)) return false;
    if (settings_is_entry(name)) return set_entry(plan, name, value, false, error);
    if (settings_route(&name)) return settings_choose(&plan->setup.settings, name, value, error);
    return params_choose(&plan->world.behaviour->params, name, value, error);
}

bool plan_set_from_scene(Plan *plan, const char *scene, const Pair *key, Error *error) {
    const char *name = key->name;
    if (settings_is_entry(name)) return set_entry(plan, name, key->value, true, error);
    bool is_file =
        !settings_route(&name) && params_takes_file(&plan->world.behaviour->params, name);
    char *path = is_file ? params_file_beside(scene, key->value) : NULL;
    bool ok = plan_set(plan, key->name, path ? path : key->value, error);
    free(path);
    return ok;
}

void plan_withdraw(Plan *plan, const char *name) {
    if (settings_is_entry(name))
        set_entry(plan, name, NULL, true, &(Error){0});
    else if (settings_route(&name))
        settings_withdraw(&plan->setup.settings, name);
    else
        params_withdraw(&plan->world.behaviour->params, RANK_CHOSEN, name);
}

void plan_drive(Plan *plan, double time, const Feed *feed) {
    setup_each (part, drive)
        (*part)->drive(&plan->setup.settings, &plan->world.behaviour->params, time, feed);
    if (plan->holds_sizes) sizes_hold_all(plan->world.behaviour, &plan->world.from);
    sizes_hold(plan->world.behaviour, &plan->world.from);
}

void plan_recount(Plan *plan) {
    WorldPlan *world = &plan->world;
    world->first_filled = world->count;
    world->count = plan->setup.settings.simulation.count;
    world->start = world->configure = plan->can_be_undone = true;
}

void plan_take_loaded_cells(Plan *plan, const TableSpec *spec) {
    const Resource *loaded = resource_loaded_cells(&plan->world.from, spec->name->text);
    if (!loaded) return;
    Resource cells = resource_share(loaded);
    string_put(cells.name, sizeof cells.name, spec->resource);
    state_put(&plan->world.from, cells);
}

void plan_restart(Plan *plan, uint32_t count) {
    WorldPlan *world = &plan->world;
    state_remove(&world->from, RESOURCE_RESTARTS);
    const Resource *points = state_find(&world->from, RESOURCE_POINTS);
    if (points)
        state_put(&world->from,
                  (Resource){RESOURCE_PARTICLES, .store = store_share(points->store)});
    array_each (spec, &world->behaviour->shader->outline.tables) plan_take_loaded_cells(plan, spec);
    world->count = count;
    setup_each (part, plan_restart) (*part)->plan_restart(&plan->setup.settings);
    world->first_filled = 0;
    world->fit = plan->setup.settings.simulation.fit;
    world->start = world->configure = plan->restarts = plan->can_be_undone = true;
}

void plan_return(Plan *plan, const Plan *earlier) {
    Plan next = {.world = earlier->world,
                 .setup = setup_copy(&earlier->setup),
                 .restarts = true,
                 .switches = true,
                 .resets_layers = earlier->resets_layers};
    next.world.behaviour = behaviour_copy(earlier->world.behaviour);
    next.world.from = state_share(&earlier->world.from);
    const Params *now = &plan->setup.settings.named;
    array_each (setting, &now->list)
        if (!(settings_traits(setting->name) & (SETTING_SAVED | SETTING_SAVED_IF_GIVEN)))
            settings_choose(&next.setup.settings, setting->name,
                            pairs_get(&now->ranks[RANK_CHOSEN], setting->name), &(Error){0});
    setup_each (part, plan_return)
        (*part)->plan_return(&next.setup.settings, &plan->setup.settings);
    // An edit of the scene may be the very thing that is undone, so it must not be seen as new.
    watch_changed(&next.setup.scene.watch, true);
    plan_free(plan);
    *plan = next;
}

void plan_rewind(Plan *plan, const Moment *moment) {
    WorldPlan *world = &plan->world;
    // After `use ... keep`, or a rebuild, what was private may not be readable even if it fits.
    bool same_owner = path_is_same(world->behaviour->path, moment->owner);
    state_remove(&world->from, RESOURCE_RESTARTS);
    array_each (earlier, &moment->state) {
        if (!(earlier->traits & RESOURCE_CHANGES)) continue;
        const Resource *now = state_find(&world->from, earlier->name);
        if (!(earlier->traits & RESOURCE_PRIVATE) ||
            (same_owner && now && resource_same_shape(now, earlier)))
            state_put(&world->from, resource_share(earlier));
    }
    uint32_t count = state_find(&moment->state, RESOURCE_PARTICLES)->store->count;
    if (!count) count = world->count;
    world->configure = count != world->count;
    world->count = count;
    plan->rewinds_to = moment;
}
