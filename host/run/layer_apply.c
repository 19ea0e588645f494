// Carries out a plan: builds its world beside the running one, and swaps the two.
#include "lib/path.h"
#include "run/layer_private.h"
#include "run/layers.h"
#include "run/setup.h"
#include "run/sizes.h"
#include "run/switching.h"
#include "run/updates.h"
#include "step/resources.h"

#include <string.h>

Plan layer_plan(Layer *layer) {
    Error fault = {0};
    if (layer->world && !layer_check(layer, true, &fault) && layer_is_main(layer))
        messages_error(layer->messages, &fault);
    return plan_create(layer->world, &layer->setup);
}

// The loop guard is compiled in or out, and only now is it certain which the settings want. The
// files are taken as they were read, since those on the disk may be broken just now.
static bool match_guard(const Layer *layer, Plan *plan, Error *error) {
    Behaviour *old = plan->world.behaviour;
    const Settings *settings = &plan->setup.settings;
    if (old->shader->guard == (settings->simulation.loop_budget > 0)) return true;
    Behaviour *behaviour =
        plan_compile(layer->shared, settings, old, old->path, NULL, &old->files, error);
    if (!behaviour || !behaviour_finish(behaviour, error)) {
        behaviour_destroy(behaviour);
        return false;
    }
    plan_replace_code(plan, behaviour);
    return true;
}

// The watch that makes a plan be tried again when a file that it lacks appears, or null.
static Watch *retrying_watch(Layer *layer, const Plan *plan) {
    if (plan->switches || !layer->world) return NULL;
    if (plan->world.behaviour->shader != layer->world->behaviour->shader)
        return &layer->sources.behaviour_files;
    array_each (key, &plan->setup.scene.keys)
        if (!string_is(key->value, pairs_get(&layer->setup.scene.keys, key->name)))
            return &layer->setup.scene.watch;
    return NULL;
}

static double start_time(const Plan *plan) {
    const Resource *clock = state_find(&plan->world.from, RESOURCE_CLOCK);
    return clock ? ((Clock *)clock->block->bytes)->time : 0;
}

// `spawn` may read them, so videos first go to the time at which the new world starts.
static bool load_parameter_files(Layer *layer, Plan *plan, Error *error) {
    return setup_load_files(layer, plan, retrying_watch(layer, plan), error) &&
           setup_seek(plan->world.behaviour, start_time(plan), error);
}

// The new world takes none of the running one's buffers, since any file may turn out to be damaged.
static World *build_and_load(const Layer *layer, Plan *plan, Error *error) {
    Shader *running = layer->world ? layer->world->behaviour->shader : NULL;
    Pieces pieces = running ? running->pieces : (Pieces){0};
    World *world = world_build(&plan->world, NULL, layer->device, layer->messages, error);
    if (!world) return NULL;
    if (layer->world) world->changes += layer->world->changes;
    world = updates_load_files(world, plan, error);
    // The two worlds may have the same shader, which a build fits to its own buffers.
    if (!world && running) shader_set_pieces(running, pieces);
    return world;
}

// The world goes on as it is, but for what the session gives it.
static World *take_held_world(Layer *layer, Plan *plan) {
    World *world = plan->held->world;
    plan->held->world = NULL;
    // `undo` may have given the shader to a world of another count meanwhile.
    world_fit_shader(world);
    layer_fill_inputs(layer->shared, &plan->setup.settings, world->particles->count,
                      &world->inputs);
    return world;
}

// The last thing that can fail.
static World *build_world(Layer *layer, Plan *plan, Error *error) {
    if (layer->leader) layers_mirror(&plan->setup.settings, layer->leader);
    setup_each (part, plan_carry_on)
        if (plan->keeper)
            (*part)->plan_carry_on(&plan->setup.settings, &layer->setup.settings,
                                   layer->world->clock->time - start_time(plan));
    if (plan->held) return take_held_world(layer, plan);
    if (!match_guard(layer, plan, error) || !load_parameter_files(layer, plan, error)) return NULL;
    // What `spawn` makes must not depend on where the feed had got to.
    if (plan->restarts) layer_replace_feed_values(layer, NULL);
    plan_drive(plan, start_time(plan), &layer->shared->feed);
    if (layer->leader) layers_mirror(&plan->setup.settings, layer->leader);
    layer_fill_inputs(layer->shared, &plan->setup.settings, plan->world.count, &plan->world.inputs);
    plan->world.session =
        (HookSession){&plan->setup.settings.named, layer->shared->check_hook_command};
    recovery_forget(&layer->recovery); // The new world may need the room.
    bool copies = plan->is_edit && layer->world;
    if (copies) layer_copy_to_history(layer, true);
    const World *lender = plan->keeper ? NULL : layer->world;
    World *world = plan->files_to_load.count
                       ? build_and_load(layer, plan, error)
                       : world_build(&plan->world, lender, layer->device, layer->messages, error);
    if (copies && !world) history_retract(&layer->history, layer->world->clock->step);
    return world;
}

static void update_past(Layer *layer, const Plan *plan) {
    size_t budget = plan->setup.settings.simulation.history;
    if (plan->keeper) SWAP(layer->history, plan->keeper->history);
    if (plan->restarts) history_clear(&layer->history);
    if (plan->held) SWAP(layer->history, plan->held->history);
    if (plan->keeper) recovery_forget(&layer->recovery);
    if (plan->restarts) switching_end_fade(&layer->switching);
    if (plan->restarts || plan->rewinds_to) layer->owed = 0;
    if (plan->rewinds_to) history_arrive(&layer->history, plan->rewinds_to);
    if (layer->world) undo_note(&layer->undo, plan, layer->world, &layer->setup);
    history_trim(&layer->history, budget - undo_trim(&layer->undo, budget));
    if (plan->restarts) layer->restarts++;
    if (plan->restarts || plan->rewinds_to) layer->jumps++;
}

static void follow_new_files(Layer *layer) {
    Sources *sources = &layer->sources;
    watch_free(&sources->behaviour_files);
    watch_include(&sources->behaviour_files, &layer->world->behaviour->files);
    sources->errors[FILES_BEHAVIOUR].count = sources->errors[FILES_SCENE].count = 0;
    layer->switches++;
    layer->hook_resizes = false;
    char *path = path_real(layer->world->behaviour->path);
    if (!strings_have(&sources->opened, path)) strings_add(&sources->opened, path);
    free(path);
}

static void tell_of_damage(const Layer *layer) {
    char *damage = layer_damage(layer);
    if (damage) messages_notice(layer->messages, "this run is not exact: %s", damage);
    free(damage);
}

// The plan has the setup that goes with the world.
static void hand_to_keeper(Plan *plan, World *world) {
    Layer *keeper = plan->keeper;
    keeper->world = world;
    SWAP(keeper->setup, plan->setup);
    layers_free(&keeper->setup.layers);
    world->session.settings = &keeper->setup.settings.named;
}

// The main layer's snapshot or `undo` brings its own camera and pointer.
static void hand_over_to_session(Layer *layer) {
    const Inputs *inputs = &layer->world->inputs;
    Pointer pointer = layer->shared->pointer;
    if (layer_is_main(layer)) {
        memcpy(pointer.position, inputs->pointer, sizeof pointer.position);
        pointer.is_down = inputs->pointer_down;
        shared_follow(layer->shared, &layer->setup.settings);
    }
    layer_point(layer, pointer);
    array_each (other, &layer->setup.layers) {
        (*other)->leader = &layer->setup.settings;
        layer_follow_settings(*other);
    }
}

// The plan gets the old setup in exchange for its own.
static void swap_world(Layer *layer, Plan *plan, World *world) {
    update_past(layer, plan);
    World *old = layer->world;
    const Shader *shader = world->behaviour->shader;
    if (old) world->changes = MAX(world->changes, old->changes + 1);
    if (old && !path_is_same(old->behaviour->path, world->behaviour->path))
        string_replace(&layer->switching.previous, old->behaviour->path);
    if (!plan->held && (!old || old->behaviour->shader != shader))
        messages_warning(layer->messages, &shader->warnings);
    layer->world = world;
    SWAP(layer->setup, plan->setup);
    world->session.settings = &layer->setup.settings.named;
    Values before = {old ? &old->behaviour->params : NULL, &plan->setup.settings};
    setup_each (part, tell) (*part)->tell(layer, before);
    if (plan->keeper && old)
        hand_to_keeper(plan, old);
    else
        world_destroy(old);

    settings_note_count(&layer->setup.settings, world->asked_count);
    hand_over_to_session(layer);
    if (plan->holds_sizes) sizes_release(world->behaviour);
    layer_drive(layer);
    if (plan->switches) follow_new_files(layer);
    layer->fault.count = 0;
    if (plan->restarts || plan->rewinds_to) tell_of_damage(layer);
}

static void keep_old_world(Layer *layer, const Plan *plan, Error *error) {
    if (plan->world.overwrote) {
        layer_mark_damaged(
            layer,
            "the state is half overwritten by a change that failed, as there was no room "
            "for a copy",
            error);
        layer_fault(layer, error);
    }
    setup_seek(layer->world->behaviour, layer->world->clock->time, &(Error){0});
}

bool layer_apply(Layer *layer, Plan *plan, Error *error) {
    World *world = build_world(layer, plan, error);
    if (world)
        swap_world(layer, plan, world);
    else if (layer->world)
        keep_old_world(layer, plan, error);
    plan_free(plan);
    return world;
}
