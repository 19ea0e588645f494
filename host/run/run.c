#include "run/run.h"

#include "base/number.h"
#include "base/path.h"
#include "run/parameter_files.h"
#include "run/setup.h"
#include "run/sizes.h"
#include "run/updates.h"
#include "step/resources.h"

#include <string.h>

// With `--history 0` the user wants no memory spent on copies, so only a small state gets one.
enum { SMALL_STATE = 256 << 20 };

Run *run_new(Shared *shared) {
    Run *run = memory_new(sizeof *run);
    run->shared = shared;
    run->device = shared->device;
    run->messages = shared->messages;
    run->setup.settings = settings_create();
    array_each (key, &shared->window_keys)
        settings_choose(&run->setup.settings, key->name, key->value, &(Error){0});
    return run;
}

static void sources_free(Sources *sources) {
    array_each (values, &sources->remembered) {
        free(values->path);
        pairs_free(&values->chosen);
        settings_free(&values->settings);
    }
    array_free(&sources->remembered);
    strings_free(&sources->opened);
    watch_free(&sources->behaviour_files);
}

void run_destroy(Run *run) {
    if (!run) return;
    plans_free(&run->undo.past);
    plans_free(&run->undo.future);
    history_clear(&run->history);
    recovery_forget(&run->recovery);
    world_destroy(run->world);
    if (run->shared->feed.values == run->recovered_feed) run->shared->feed.values = NULL;
    free(run->recovered_feed);
    setup_free(&run->setup);
    sources_free(&run->sources);
    free(run);
}

// History and `undo` share one budget. Only the copy before an edit takes room from `undo`.
static void copy_to_history(Run *run, bool before_edit) {
    if (run->cannot_rewind) return;
    const World *world = run->world;
    size_t budget = run->setup.settings.simulation.history, size = state_copy_bytes(&world->state);
    if (size > budget) {
        if (budget && !run->told_of_history)
            messages_notice(
                run->messages,
                "rewind is off: this state does not fit in the history budget of %s (--history)",
                number_bytes((double)budget).text);
        run->told_of_history |= budget > 0;
        return;
    }
    Moment now = {world->state, world->clock->step, path_real(world->behaviour->path), before_edit};
    history_record(&run->history, &now,
                   budget - undo_trim(&run->undo, before_edit ? budget - size : budget));
    free(now.owner);
}

bool run_fault(Run *run, const Error *error) {
    run->shared->paused = true;
    run->fault = *error;
    return false;
}

// Whenever the clock moves, videos are brought to its time, both for drawing and for the next step.
static bool seek_videos(const World *world, Error *error) {
    return parameter_files_seek(world->behaviour, world->clock->time, error);
}

Values run_values(const Run *run) {
    return (Values){run->world ? &run->world->behaviour->params : NULL, &run->setup.settings};
}

static void set_inputs(const Shared *shared, const Settings *settings, uint32_t count,
                       Inputs *inputs) {
    settings_inputs(settings, count, inputs);
    if (shared->aspect > 0)
        camera_matrices(&settings->camera, shared->aspect, inputs->view, inputs->projection);
}

float run_aspect(const Run *run) {
    if (run->shared->aspect > 0) return run->shared->aspect;
    Look look = settings_look(&run->setup.settings, 0, 0);
    return (float)look.width / (float)look.height;
}

void run_fix_aspect(Run *run, float aspect) {
    run->shared->aspect = aspect;
    run_follow_settings(run);
}

void run_follow_settings(Run *run) {
    const Settings *settings = &run->setup.settings;
    shared_follow(run->shared, settings);
    if (run->world)
        set_inputs(run->shared, settings, run->world->particles->count, &run->world->inputs);
}

void run_point(Run *run, Pointer pointer) {
    run->shared->pointer = pointer;
    Inputs *inputs = &run->world->inputs;
    memcpy(inputs->pointer, pointer.position, sizeof inputs->pointer);
    inputs->pointer_down = pointer.is_down;
}

// A snapshot or `undo` brings its own camera and pointer.
static void hand_over_to_session(const Run *run) {
    const Inputs *inputs = &run->world->inputs;
    Pointer *pointer = &run->shared->pointer;
    memcpy(pointer->position, inputs->pointer, sizeof pointer->position);
    pointer->is_down = inputs->pointer_down;
    shared_follow(run->shared, &run->setup.settings);
}

void run_drive(Run *run) {
    World *world = run->world;
    Settings *settings = &run->setup.settings;
    uint64_t version = settings->named.version;
    setup_each (part, drive)
        (*part)->drive(settings, &world->behaviour->params, world->clock->time, &run->shared->feed);
    if (settings->named.version != version) run_follow_settings(run);
}

void run_feed(Run *run, Feed feed) {
    run->shared->feed = feed;
    feed_bind(&feed, run->device);
}

static void replace_feed_values(Run *run, const float *values) {
    Feed feed = run->shared->feed;
    feed.values = values;
    run_feed(run, feed);
}

char *run_damage(const Run *run) {
    const Resource *damage = state_find(&run->world->state, RESOURCE_DAMAGE);
    if (!damage) return NULL;
    return string_format("%.*s", (int)MIN(damage->block->size, 200), (char *)damage->block->bytes);
}

static void extend_message(Error *error, const char *more) {
    Problem *last = &error->problems[error->count - 1];
    size_t length = strlen(last->message);
    snprintf(last->message + length, sizeof last->message - length, "; %s", more);
}

// The mark is part of the state, so that snapshots and copies of it have it too.
static void mark_damaged(Run *run, const char *how, Error *error) {
    state_put(&run->world->state,
              (Resource){RESOURCE_DAMAGE, resource_kind(RESOURCE_DAMAGE)->traits,
                         .block = block_create(how, strlen(how))});
    run->world->changes++;
    run->losses++;
    extend_message(error, how);
}

// The step `failed` has stopped half way, and later ones may have been queued behind it.
static bool take_back_step(Run *run, uint64_t failed, Error *error) {
    World *world = run->world;
    run->steps -= world->clock->step - failed;
    run->failed_steps++;
    run->unchecked = false;
    strings_free(&world->behaviour->commands);
    const StepNote *note = recovery_find(&run->recovery, failed);
    if (note && note->feed) {
        free(run->recovered_feed);
        run->recovered_feed = memory_copy(note->feed, run->shared->feed.count * sizeof(float));
        replace_feed_values(run, run->recovered_feed);
    }
    // Driven values must be those of the failed step before any table is made from them.
    if (note) *world->clock = note->clock;
    run_drive(run);
    bool is_whole = recovery_go_back(&run->recovery, world, failed);
    uintmax_t step = world->clock->step;
    char *outcome = string_format(
        is_whole ? "the run is back at step %ju"
                 : "the state is half stepped after step %ju, as there was no room for a copy",
        step);
    if (is_whole)
        extend_message(error, outcome);
    else
        mark_damaged(run, outcome, error);
    free(outcome);
    if (step != failed) run->losses++;
    history_forget_future(&run->history, step);
    feed_bind(&run->shared->feed, run->device);
    run_drive(run);
    seek_videos(world, error);
    return run_fault(run, error);
}

bool run_check(Run *run, bool wait, Error *error) {
    if (!run->unchecked) return true;
    if (!world_check(run->world, wait, error))
        return take_back_step(run, world_fault_step(run->world), error);
    if (wait) run->unchecked = false;
    return true;
}

// Only a state that is known to be good is copied. So the history is the same however late a fault
// is found.
static bool follow_history(Run *run, Error *error) {
    const World *world = run->world;
    history_forget_future(&run->history, world->clock->step);
    if (run->cannot_rewind || !run->setup.settings.simulation.history) return true;
    if (!history_is_due(&run->history, world->clock->step, world->inputs.dt)) return true;
    if (!run_check(run, true, error)) return false;
    copy_to_history(run, false);
    return true;
}

void run_skip_failed_step(Run *run) {
    follow_history(run, &(Error){0});
    run->failed_steps++;
}

// A fault in an earlier step comes first, and may be the cause of this failure.
static bool fail_step(Run *run, bool is_half_done, Error *error) {
    Error earlier = {0};
    run->unchecked |= is_half_done;
    if (!run_check(run, true, &earlier)) {
        *error = earlier;
        return false;
    }
    if (is_half_done) return take_back_step(run, run->world->clock->step, error);
    run->failed_steps++;
    return run_fault(run, error);
}

bool run_begin_step(Run *run, Error *error) {
    World *world = run->world;
    Recovery *recovery = &run->recovery;
    const Settings *settings = &run->setup.settings;
    run->fault.count = 0;
    if (!follow_history(run, error)) return false;
    if (recovery_is_due(recovery, world)) {
        if (!run_check(run, true, error)) return false;
        recovery_renew(recovery, world, settings->simulation.history ? SIZE_MAX : SMALL_STATE);
    }
    uint32_t resizes = world->resizes;
    if (!recovery_begin_step(recovery, world, error)) return fail_step(run, false, error);
    if (world->resizes != resizes && behaviour_info(world->behaviour)->before_step)
        run->hook_resizes = true;
    return true;
}

bool run_finish_step(Run *run, Error *error) {
    World *world = run->world;
    Recovery *recovery = &run->recovery;
    const Settings *settings = &run->setup.settings;
    recovery_note_inputs(recovery, world, &run->shared->feed);
    if (!world_finish_step(world, error)) return fail_step(run, true, error);
    run->steps++;
    run->unchecked = true;
    bool checks_now = recovery_needs_check(recovery, world);
    setup_each (part, forgets) checks_now |= (*part)->forgets(settings);
    if (checks_now && !run_check(run, true, error)) return false;
    if (!seek_videos(world, error)) return run_fault(run, error);
    return true;
}

Plan run_plan(Run *run) {
    Error fault = {0};
    if (run->world && !run_check(run, true, &fault)) messages_error(run->messages, &fault);
    return plan_create(run->world, &run->setup);
}

// The loop guard is compiled in or out, and only now is it certain which the settings want. The
// files are taken as they were read, since those on the disk may be broken just now.
static bool match_guard(const Run *run, Plan *plan, Error *error) {
    Behaviour *old = plan->world.behaviour;
    const Settings *settings = &plan->setup.settings;
    if (old->shader->guard == (settings->simulation.loop_budget > 0)) return true;
    Behaviour *behaviour = plan_compile(run->device, settings, old, old->path, &old->files, error);
    if (!behaviour || !behaviour_finish(behaviour, error)) {
        behaviour_destroy(behaviour);
        return false;
    }
    plan_replace_code(plan, behaviour);
    return true;
}

// The watch that makes a plan be tried again when a file that it lacks appears, or null.
static Watch *retrying_watch(Run *run, const Plan *plan) {
    if (plan->switches || !run->world) return NULL;
    if (plan->world.behaviour->shader != run->world->behaviour->shader)
        return &run->sources.behaviour_files;
    array_each (key, &plan->setup.scene.keys)
        if (!string_is(key->value, pairs_get(&run->setup.scene.keys, key->name)))
            return &run->setup.scene.watch;
    return NULL;
}

static double start_time(const Plan *plan) {
    const Resource *clock = state_find(&plan->world.from, RESOURCE_CLOCK);
    return clock ? ((Clock *)clock->block->bytes)->time : 0;
}

// `spawn` may read them, so videos first go to the time at which the new world starts.
static bool load_parameter_files(Run *run, Plan *plan, Error *error) {
    Behaviour *behaviour = plan->world.behaviour;
    if (!behaviour->shader->outline.sampler_count) return true;
    return parameter_files_load(run->device, behaviour, run->world ? run->world->behaviour : NULL,
                                &plan->setup.scene, retrying_watch(run, plan), error) &&
           parameter_files_seek(behaviour, start_time(plan), error);
}

// The new world takes none of the running one's buffers, since any file may turn out to be damaged.
static World *build_and_load(const Run *run, Plan *plan, Error *error) {
    Shader *running = run->world ? run->world->behaviour->shader : NULL;
    Pieces pieces = running ? running->pieces : (Pieces){0};
    World *world = world_build(&plan->world, NULL, run->device, run->messages, error);
    if (!world) return NULL;
    if (run->world) world->changes += run->world->changes;
    world = updates_load_files(world, plan, error);
    // The two worlds may have the same shader, which a build fits to its own buffers.
    if (!world && running) shader_set_pieces(running, pieces);
    return world;
}

// The last thing that can fail.
static World *build_world(Run *run, Plan *plan, Error *error) {
    if (!match_guard(run, plan, error) || !load_parameter_files(run, plan, error)) return NULL;
    // What `spawn` makes must not depend on where the feed had got to.
    if (plan->restarts) replace_feed_values(run, NULL);
    plan_drive(plan, start_time(plan), &run->shared->feed);
    set_inputs(run->shared, &plan->setup.settings, plan->world.count, &plan->world.inputs);
    plan->world.session = (HookSession){&plan->setup.settings.named, run->shared->check_hook_command};
    recovery_forget(&run->recovery); // The new world may need the room.
    bool copies = plan->is_edit && run->world;
    if (copies) copy_to_history(run, true);
    World *world = plan->files_to_load.count
                       ? build_and_load(run, plan, error)
                       : world_build(&plan->world, run->world, run->device, run->messages, error);
    if (copies && !world) history_retract(&run->history, run->world->clock->step);
    return world;
}

static void update_past(Run *run, const Plan *plan) {
    size_t budget = plan->setup.settings.simulation.history;
    if (plan->restarts) history_clear(&run->history);
    if (plan->rewinds_to) history_arrive(&run->history, plan->rewinds_to);
    if (run->world) undo_note(&run->undo, plan, run->world, &run->setup);
    history_trim(&run->history, budget - undo_trim(&run->undo, budget));
    if (plan->restarts) run->restarts++;
    if (plan->restarts || plan->rewinds_to) run->jumps++;
}

static void follow_new_files(Run *run) {
    Sources *sources = &run->sources;
    watch_free(&sources->behaviour_files);
    watch_include(&sources->behaviour_files, &run->world->behaviour->files);
    sources->errors[FILES_BEHAVIOUR].count = sources->errors[FILES_SCENE].count = 0;
    run->switches++;
    run->hook_resizes = false;
    char *path = path_real(run->world->behaviour->path);
    if (!strings_have(&sources->opened, path)) strings_add(&sources->opened, path);
    free(path);
}

static void tell_of_damage(const Run *run) {
    char *damage = run_damage(run);
    if (damage) messages_notice(run->messages, "this run is not exact: %s", damage);
    free(damage);
}

// The plan gets the old setup in exchange for its own.
static void swap_world(Run *run, Plan *plan, World *world) {
    update_past(run, plan);
    World *old = run->world;
    const Shader *shader = world->behaviour->shader;
    if (!old || old->behaviour->shader != shader)
        messages_warning(run->messages, &shader->warnings);
    run->world = world;
    SWAP(run->setup, plan->setup);
    world->session.settings = &run->setup.settings.named;
    Values before = {old ? &old->behaviour->params : NULL, &plan->setup.settings};
    setup_each (part, tell) (*part)->tell(run, before);
    world_destroy(old);

    settings_note_count(&run->setup.settings, world->asked_count);
    hand_over_to_session(run);
    if (plan->holds_sizes) sizes_release(world->behaviour);
    run_drive(run);
    if (plan->switches) follow_new_files(run);
    run->fault.count = 0;
    if (plan->restarts || plan->rewinds_to) tell_of_damage(run);
}

static void keep_old_world(Run *run, const Plan *plan, Error *error) {
    if (plan->world.overwrote) {
        mark_damaged(run,
                     "the state is half overwritten by a change that failed, as there was no room "
                     "for a copy",
                     error);
        run_fault(run, error);
    }
    seek_videos(run->world, &(Error){0});
}

bool run_apply(Run *run, Plan *plan, Error *error) {
    World *world = build_world(run, plan, error);
    if (world)
        swap_world(run, plan, world);
    else if (run->world)
        keep_old_world(run, plan, error);
    plan_free(plan);
    return world;
}
