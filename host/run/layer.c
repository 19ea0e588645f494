#include "run/layer.h"

#include "lib/number.h"
#include "lib/path.h"
#include "run/layers.h"
#include "run/parameter_files.h"
#include "run/pictures.h"
#include "run/setup.h"
#include "run/sizes.h"
#include "run/switching.h"
#include "run/updates.h"
#include "step/resources.h"

#include <string.h>

// With `--history 0` the user wants no memory spent on copies, so only a small state gets one.
enum { SMALL_STATE = 256 << 20 };

Layer *layer_new(Shared *shared, const char *name) {
    Layer *layer = memory_new(sizeof *layer);
    if (!shared->main) shared->main = layer;
    layer->name = string_copy(name);
    layer->references = 1;
    layer->drawing = layer_drawing_new();
    layer->shared = shared;
    layer->device = shared->device;
    layer->messages = shared->messages;
    layer->setup.settings = settings_create();
    array_each (key, &shared->window_keys)
        settings_choose(&layer->setup.settings, key->name, key->value, &(Error){0});
    return layer;
}

static void sources_free(Sources *sources) {
    array_each (values, &sources->remembered) {
        free(values->path);
        pairs_free(&values->chosen);
        settings_free(&values->settings);
    }
    array_free(&sources->remembered);
    strings_free(&sources->opened);
    pairs_free(&sources->snapshot_code);
    watch_free(&sources->behaviour_files);
}

Layer *layer_share(Layer *layer) {
    layer->references++;
    return layer;
}

void layer_release(Layer *layer) {
    if (!layer || --layer->references) return;
    layer_drawing_free(layer->drawing);
    switching_free(&layer->switching);
    behaviour_destroy(layer->reloader.compiling);
    plans_free(&layer->undo.past);
    plans_free(&layer->undo.future);
    history_clear(&layer->history);
    recovery_forget(&layer->recovery);
    world_destroy(layer->world);
    if (layer->shared->feed.values == layer->recovered_feed) layer->shared->feed.values = NULL;
    free(layer->recovered_feed);
    setup_free(&layer->setup);
    sources_free(&layer->sources);
    free(layer->name);
    free(layer);
}

// History and `undo` share one budget. Only the copy before an edit takes room from `undo`.
static void copy_to_history(Layer *layer, bool before_edit) {
    if (layer->cannot_rewind) return;
    const World *world = layer->world;
    size_t budget = layer->setup.settings.simulation.history,
           size = state_copy_bytes(&world->state);
    if (size > budget) {
        if (budget && !layer->told_of_history)
            messages_notice(
                layer->messages,
                "rewind is off: this state does not fit in the history budget of %s (--history)",
                number_bytes((double)budget).text);
        layer->told_of_history |= budget > 0;
        return;
    }
    Moment now = {world->state, world->clock->step, path_real(world->behaviour->path), before_edit};
    history_record(&layer->history, &now,
                   budget - undo_trim(&layer->undo, before_edit ? budget - size : budget));
    free(now.owner);
}

bool layer_fault(Layer *layer, const Error *error) {
    if (layer_is_main(layer)) {
        if (!layer->fault.count) layer->fault_stopped_play = !layer->shared->paused;
        layer->shared->paused = true;
    } else if (!layer->fault.count || !problem_is_same(layer->fault.problems, error->problems)) {
        messages_error(layer->messages, error);
        if (layer->name) messages_notice(layer->messages, "the layer %s has stopped", layer->name);
        layer->owed = 0;
    }
    layer->fault = *error;
    return false;
}

// Whenever the clock moves, videos are brought to its time, both for drawing and for the next step.
static bool seek_videos(const World *world, Error *error) {
    return parameter_files_seek(world->behaviour, world->clock->time, error);
}

Values layer_values(const Layer *layer) {
    return (Values){layer->world ? &layer->world->behaviour->params : NULL, &layer->setup.settings,
                    layer->shared->is_replaying};
}

static void set_inputs(const Shared *shared, const Settings *settings, uint32_t count,
                       Inputs *inputs) {
    settings_inputs(settings, count, inputs);
    if (shared->aspect > 0)
        camera_matrices(&settings->camera, shared->aspect, inputs->view, inputs->projection);
}

float layer_aspect(const Layer *layer) {
    if (layer->shared->aspect > 0) return layer->shared->aspect;
    Look look = settings_look(&layer->setup.settings, 0, 0);
    return (float)look.width / (float)look.height;
}

void layer_fix_aspect(Layer *layer, float aspect) {
    layer->shared->aspect = aspect;
    layer_follow_settings(layer);
}

void layer_follow_settings(Layer *layer) {
    Settings *settings = &layer->setup.settings;
    if (layer_is_main(layer)) shared_follow(layer->shared, settings);
    if (layer->leader) layers_mirror(settings, layer->leader);
    array_each (other, &layer->setup.layers) layer_follow_settings(*other);
    if (layer->world)
        set_inputs(layer->shared, settings, layer->world->particles->count, &layer->world->inputs);
}

void layer_point(Layer *layer, Pointer pointer) {
    layer->shared->pointer = pointer;
    Inputs *inputs = &layer->world->inputs;
    memcpy(inputs->pointer, pointer.position, sizeof inputs->pointer);
    inputs->pointer_down = pointer.is_down;
    array_each (other, &layer->setup.layers) layer_point(*other, pointer);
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

void layer_drive(Layer *layer) {
    World *world = layer->world;
    Settings *settings = &layer->setup.settings;
    uint64_t version = settings->named.version;
    setup_each (part, drive)
        (*part)->drive(settings, &world->behaviour->params, world->clock->time,
                       &layer->shared->feed);
    if (layer->leader) layers_mirror(settings, layer->leader);
    if (settings->named.version != version) layer_follow_settings(layer);
}

void layer_feed(Layer *layer, Feed feed) {
    layer->shared->feed = feed;
    feed_bind(&feed, layer->device);
}

static void replace_feed_values(Layer *layer, const float *values) {
    Feed feed = layer->shared->feed;
    feed.values = values;
    layer_feed(layer, feed);
}

char *layer_damage(const Layer *layer) {
    const Resource *damage = state_find(&layer->world->state, RESOURCE_DAMAGE);
    if (!damage) return NULL;
    return string_format("%.*s", (int)MIN(damage->block->size, 200), (char *)damage->block->bytes);
}

static void extend_message(Error *error, const char *more) {
    Problem *last = &error->problems[error->count - 1];
    size_t length = strlen(last->message);
    snprintf(last->message + length, sizeof last->message - length, "; %s", more);
}

// The mark is part of the state, so that snapshots and copies of it have it too.
static void mark_damaged(Layer *layer, const char *how, Error *error) {
    state_put(&layer->world->state,
              (Resource){RESOURCE_DAMAGE, resource_kind(RESOURCE_DAMAGE)->traits,
                         .block = block_create(how, strlen(how))});
    layer->world->changes++;
    layer->losses++;
    extend_message(error, how);
}

// The step `failed` has stopped half way, and later ones may have been queued behind it.
static bool take_back_step(Layer *layer, uint64_t failed, Error *error) {
    World *world = layer->world;
    layer->steps -= world->clock->step - failed;
    layer->failed_steps++;
    layer->unchecked = false;
    double time_reached = world->clock->time;
    strings_free(&world->behaviour->commands);
    const StepNote *note = recovery_find(&layer->recovery, failed);
    if (note && note->feed) {
        free(layer->recovered_feed);
        layer->recovered_feed = memory_copy(note->feed, layer->shared->feed.count * sizeof(float));
        replace_feed_values(layer, layer->recovered_feed);
    }
    // Driven values must be those of the failed step before any table is made from them.
    if (note) *world->clock = note->clock;
    layer_drive(layer);
    bool is_whole = recovery_go_back(&layer->recovery, world, failed);
    uintmax_t step = world->clock->step;
    char *outcome = string_format(
        is_whole ? "the run is back at step %ju"
                 : "the state is half stepped after step %ju, as there was no room for a copy",
        step);
    if (is_whole)
        extend_message(error, outcome);
    else
        mark_damaged(layer, outcome, error);
    free(outcome);
    // The other layers have gone on meanwhile, and now wait.
    bool others_are_ahead = layer->setup.layers.count && world->clock->time != time_reached;
    array_each (other, &layer->setup.layers) (*other)->owed -= time_reached - world->clock->time;
    if (step != failed || others_are_ahead) layer->losses++;
    history_forget_future(&layer->history, step);
    feed_bind(&layer->shared->feed, layer->device);
    layer_drive(layer);
    seek_videos(world, error);
    return layer_fault(layer, error);
}

bool layer_check(Layer *layer, bool wait, Error *error) {
    if (!layer->unchecked) return true;
    if (!world_check(layer->world, wait, error))
        return take_back_step(layer, world_fault_step(layer->world), error);
    if (wait) layer->unchecked = false;
    return true;
}

// Only a state that is known to be good is copied. So the history is the same however late a fault
// is found.
static bool follow_history(Layer *layer, Error *error) {
    const World *world = layer->world;
    history_forget_future(&layer->history, world->clock->step);
    if (layer->cannot_rewind || !layer->setup.settings.simulation.history) return true;
    if (!history_is_due(&layer->history, world->clock->step, world->inputs.dt)) return true;
    if (!layer_check(layer, true, error)) return false;
    copy_to_history(layer, false);
    return true;
}

void layer_skip_failed_step(Layer *layer) {
    follow_history(layer, &(Error){0});
    layer->failed_steps++;
}

// A fault in an earlier step comes first, and may be the cause of this failure.
static bool fail_step(Layer *layer, bool is_half_done, Error *error) {
    Error earlier = {0};
    layer->unchecked |= is_half_done;
    if (!layer_check(layer, true, &earlier)) {
        *error = earlier;
        return false;
    }
    if (is_half_done) return take_back_step(layer, layer->world->clock->step, error);
    layer->failed_steps++;
    return layer_fault(layer, error);
}

bool layer_begin_step(Layer *layer, Error *error) {
    World *world = layer->world;
    Recovery *recovery = &layer->recovery;
    const Settings *settings = &layer->setup.settings;
    layer->fault.count = 0;
    if (!follow_history(layer, error)) return false;
    if (recovery_is_due(recovery, world)) {
        if (!layer_check(layer, true, error)) return false;
        recovery_renew(recovery, world, settings->simulation.history ? SIZE_MAX : SMALL_STATE);
    }
    uint32_t resizes = world->resizes;
    if (!recovery_begin_step(recovery, world, error)) return fail_step(layer, false, error);
    if (world->resizes != resizes && behaviour_info(world->behaviour)->before_step)
        layer->hook_resizes = true;
    return true;
}

bool layer_finish_step(Layer *layer, Error *error) {
    World *world = layer->world;
    Recovery *recovery = &layer->recovery;
    const Settings *settings = &layer->setup.settings;
    recovery_note_inputs(recovery, world, &layer->shared->feed);
    if (!world_finish_step(world, error)) return fail_step(layer, true, error);
    layer->steps++;
    layer->unchecked = true;
    bool checks_now = recovery_needs_check(recovery, world);
    setup_each (part, forgets) checks_now |= (*part)->forgets(settings);
    if (checks_now && !layer_check(layer, true, error)) return false;
    if (!seek_videos(world, error)) return layer_fault(layer, error);
    return true;
}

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
    Behaviour *behaviour = plan->world.behaviour;
    if (!behaviour->shader->outline.sampler_count) return true;
    return parameter_files_load(layer->device, behaviour,
                                layer->world ? layer->world->behaviour : NULL, &plan->setup.scene,
                                retrying_watch(layer, plan), error) &&
           parameter_files_seek(behaviour, start_time(plan), error);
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
    set_inputs(layer->shared, &plan->setup.settings, world->particles->count, &world->inputs);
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
    if (plan->restarts) replace_feed_values(layer, NULL);
    plan_drive(plan, start_time(plan), &layer->shared->feed);
    if (layer->leader) layers_mirror(&plan->setup.settings, layer->leader);
    set_inputs(layer->shared, &plan->setup.settings, plan->world.count, &plan->world.inputs);
    plan->world.session =
        (HookSession){&plan->setup.settings.named, layer->shared->check_hook_command};
    recovery_forget(&layer->recovery); // The new world may need the room.
    bool copies = plan->is_edit && layer->world;
    if (copies) copy_to_history(layer, true);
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
        mark_damaged(layer,
                     "the state is half overwritten by a change that failed, as there was no room "
                     "for a copy",
                     error);
        layer_fault(layer, error);
    }
    seek_videos(layer->world, &(Error){0});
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
