// A layer's steps, and the way back from one that fails.
#include "run/layer_private.h"
#include "run/setup.h"
#include "step/resources.h"

#include <string.h>

// With `--history 0` the user wants no memory spent on copies, so only a small state gets one.
enum { SMALL_STATE = 256 << 20 };

// Whenever the clock moves, videos are brought to its time, both for drawing and for the next step.
static bool seek_videos(const World *world, Error *error) {
    return setup_seek(world->behaviour, world->clock->time, error);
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

void layer_mark_damaged(Layer *layer, const char *how, Error *error) {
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
        layer_replace_feed_values(layer, layer->recovered_feed);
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
        layer_mark_damaged(layer, outcome, error);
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
    layer_copy_to_history(layer, false);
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
