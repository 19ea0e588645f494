#include "run/recovery.h"

#include "lib/clock.h"
#include "run/setup.h"
#include "run/sizes.h"
#include "step/resources.h"

// A copy costs about as much as a simple step. Slow steps get one sooner, to shorten the way back.
enum { MOST_STEPS = 512, FEWEST_STEPS = 16 };
static const double MOST_SECONDS = 4;
// A larger data block is not copied for each step. The block's own checkpoint takes back one call.
enum { LARGEST_NOTED_BLOCK = 64 << 10 };
// A new copy is made once the notes hold this much of what hooks have written.
enum { MOST_NOTED_WRITES = 128 << 20 };

static void note_free(StepNote *note) {
    free(note->feed);
    free(note->values);
    block_release(note->data);
    writes_free(&note->writes);
    for (Rank rank = 0; rank < RANK_COUNT; rank++) pairs_free(&note->ranks[rank]);
}

static void forget_notes(Recovery *recovery) {
    array_each (note, &recovery->notes) note_free(note);
    array_free(&recovery->notes);
    recovery->written_bytes = 0;
}

void recovery_forget(Recovery *recovery) {
    forget_notes(recovery);
    state_free(&recovery->copy);
}

bool recovery_is_due(const Recovery *recovery, const World *world) {
    size_t steps = recovery->notes.count;
    if (!steps) return world_step_can_fail(world);
    // A new copy after each resize means that no step which is taken again has to resize a table.
    if (recovery->is_outdated || recovery->resizes != world->resizes) return true;
    if (recovery->edits != world->edits || recovery->written_bytes > MOST_NOTED_WRITES) return true;
    if (steps < FEWEST_STEPS) return false;
    return steps >= MOST_STEPS || clock_seconds() > recovery->copied_at + MOST_SECONDS;
}

void recovery_renew(Recovery *recovery, const World *world, size_t most_bytes) {
    forget_notes(recovery);
    State state = state_share(&world->state);
    state_remove(&state, RESOURCE_PRIVATE);
    if (state_copy_bytes(&state) <= most_bytes)
        state_copy(&recovery->copy, &state);
    else
        state_free(&recovery->copy);
    state_free(&state);
    recovery->resizes = world->resizes;
    recovery->edits = world->edits;
    recovery->copied_at = clock_seconds();
    recovery->is_outdated = false;
}

static bool has_large_block(const World *world) {
    return world->data->size > LARGEST_NOTED_BLOCK;
}

static double *copy_values(const Params *params) {
    size_t count = 0;
    array_each (param, &params->list) count += param_size(param);
    double *values = memory_new(count * sizeof *values), *next = values;
    array_each (param, &params->list) {
        memcpy(next, param->values, param_size(param) * sizeof *next);
        next += param_size(param);
    }
    return values;
}

static void drive_values(Params *params, const double *values) {
    array_each (param, &params->list) {
        if (!param_is_text(param)) params_drive(params, param, values);
        values += param_size(param);
    }
}

bool recovery_begin_step(Recovery *recovery, World *world, Error *error) {
    if (!recovery->notes.count && !world_step_can_fail(world)) {
        Writes writes = {0};
        bool ok = world_begin_step(world, &writes, error);
        writes_free(&writes);
        return ok;
    }
    const Params *params = &world->behaviour->params;
    StepNote note = {.clock = *world->clock};
    if (behaviour_info(world->behaviour)->before_step) {
        note.data = has_large_block(world) ? block_share(world->data)
                                           : block_create(world->data->bytes, world->data->size);
        for (Rank rank = 0; rank < RANK_COUNT; rank++)
            note.ranks[rank] = pairs_copy(&params->ranks[rank]);
    }
    if (!world_begin_step(world, &note.writes, error)) {
        note_free(&note);
        return false;
    }
    recovery->written_bytes += writes_bytes(&note.writes);
    array_push(&recovery->notes, note);
    return true;
}

void recovery_note_inputs(Recovery *recovery, const World *world, const Feed *feed) {
    if (!recovery->notes.count) return;
    const Params *params = &world->behaviour->params;
    StepNote *note = &recovery->notes.items[recovery->notes.count - 1];
    note->inputs = world->inputs;
    note->feed = feed_copy_values(feed);
    recovery->feed = (Feed){feed->sampler, NULL, feed->count};
    if (recovery->notes.count == 1 || recovery->noted_version != params->version)
        note->values = copy_values(params);
    recovery->noted_version = params->version;
}

bool recovery_needs_check(const Recovery *recovery, const World *world) {
    return recovery->notes.count && recovery->notes.items[0].data && has_large_block(world);
}

const StepNote *recovery_find(const Recovery *recovery, uint64_t step) {
    array_each (note, &recovery->notes)
        if (note->clock.step == step) return note;
    return NULL;
}

// Takes back what `before_step` did for the noted step and for those after it.
static void undo_hooks(World *world, const StepNote *note) {
    if (!note->data) return;
    if (has_large_block(world)) block_roll_back(note->data);
    if (note->data != world->data) memcpy(world->data->bytes, note->data->bytes, note->data->size);
    for (Rank rank = 0; rank < RANK_COUNT; rank++)
        params_replace(&world->behaviour->params, rank, &note->ranks[rank]);
}

static bool step_again(const Recovery *recovery, World *world, const StepNote *note) {
    Error error = {0};
    world->inputs = note->inputs;
    world->inputs.watched = UINT32_MAX; // The step has printed already.
    if (note->values) drive_values(&world->behaviour->params, note->values);
    feed_bind(&(Feed){recovery->feed.sampler, note->feed, recovery->feed.count}, world->device);
    if (!setup_seek(world->behaviour, note->clock.time, &error)) return false;
    if (!world_follow_parameters(world, &error)) return false;
    writes_land(&note->writes, world, NULL);
    return world_finish_step(world, &error) && world_check(world, true, &error);
}

// The data block stays as it is.
static bool rebuild_from_copy(const Recovery *recovery, World *world) {
    State from = state_share(&recovery->copy);
    state_put(&from, resource_share(state_find(&world->state, RESOURCE_DATA)));
    bool ok = world_rebuild(world, &from, &(Error){0});
    state_free(&from);
    return ok;
}

// Goes back to the copy, and takes the steps before `end` again.
static bool repeat_steps(const Recovery *recovery, World *world, const StepNote *end) {
    const StepNote *first = recovery->notes.items;
    Params *params = &world->behaviour->params, own_params = params_copy(params);
    Inputs own_inputs = world->inputs;
    if (end > first)
        drive_values(params, first->values);
    else
        sizes_hold(world->behaviour, &recovery->copy);
    bool ok = rebuild_from_copy(recovery, world);
    for (const StepNote *note = first; ok && note < end; note++)
        ok = step_again(recovery, world, note);
    SWAP(*params, own_params);
    params_free(&own_params);
    world->inputs = own_inputs;
    return ok;
}

static bool return_to_copy(const Recovery *recovery, World *world) {
    const Block *data = recovery->notes.items[0].data;
    if (data && has_large_block(world)) return false;
    if (data) memcpy(world->data->bytes, data->bytes, data->size);
    sizes_hold(world->behaviour, &recovery->copy);
    return rebuild_from_copy(recovery, world);
}

bool recovery_go_back(Recovery *recovery, World *world, uint64_t failed) {
    const StepNote *note = recovery_find(recovery, failed);
    if (!note) return false;
    undo_hooks(world, note);
    bool is_whole = false;
    if (recovery->copy.count) {
        bool can_repeat = !recovery->is_outdated || note == recovery->notes.items;
        if (can_repeat) is_whole = repeat_steps(recovery, world, note);
        if (!is_whole) is_whole = return_to_copy(recovery, world);
    }
    if (!is_whole) *world->clock = note->clock;
    forget_notes(recovery);
    return is_whole;
}
