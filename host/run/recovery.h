// Takes back a step that failed half way, which the GPU may report many steps later.
//
// Copying the state before every step would cost as much as the step. So a copy is made now and
// then, and what each later step was given is noted. After a fault the world goes back to the copy,
// and takes those steps again as far as the one that failed. No hook is called for them, since the
// notes hold what the hooks did. A behaviour that cannot fail in mid-step has no copy and no notes.
#pragma once

#include "run/feed.h"
#include "step/world.h"

// What one step was given.
typedef struct {
    Clock clock;
    Inputs inputs;
    float *feed;    // The feed's values, or null.
    double *values; // Of all parameters, end to end. Null if they are those of the step before.
    // What the hook `before_step` can change, as it was before the call. Empty with no such hook.
    Block *data;
    Pairs ranks[RANK_COUNT];
    Writes writes; // What that hook wrote.
} StepNote;

// Zeroed, it holds nothing.
typedef struct {
    State copy;              // Before the first note, less the data block. Empty with no room.
    ARRAY(StepNote) notes;   // One for each step since.
    Feed feed;               // As of the last note, less its values.
    uint64_t noted_version;  // Of the parameters, as of the last note.
    uint32_t resizes, edits; // The world's counts of those, as of the copy.
    size_t written_bytes;    // In the notes' writes.
    double copied_at;        // On the wall clock.
    bool is_outdated;        // A file that the noted steps read has changed since.
} Recovery;

// Whether recovery_renew must come before the next step.
bool recovery_is_due(const Recovery *recovery, const World *world);
// Starts again from the present state, which must be known to be good. No copy is made that would
// take more than `most_bytes`.
void recovery_renew(Recovery *recovery, const World *world, size_t most_bytes);
// For when the world is replaced, and at the end.
void recovery_forget(Recovery *recovery);

// As world_begin_step, but it notes what the hook does.
bool recovery_begin_step(Recovery *recovery, World *world, Error *error);
// Notes the rest of what the step is given, just before its passes are queued.
void recovery_note_inputs(Recovery *recovery, const World *world, const Feed *feed);
// Whether the step just taken must be checked before any hook runs again.
bool recovery_needs_check(const Recovery *recovery, const World *world);
// The note of that step, or null. It is valid until the next call of any other function here.
const StepNote *recovery_find(const Recovery *recovery, uint64_t step);

// Brings the world to where it was before step `failed`, or else to an earlier step, which its
// clock then shows. If it has to leave the world half stepped, it returns false. Afterwards, drive
// the values and bind the feed anew.
bool recovery_go_back(Recovery *recovery, World *world, uint64_t failed);
