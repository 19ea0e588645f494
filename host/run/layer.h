// One layer of a session: a behaviour with its state and its look, what it was made from, and its
// past. Every function that can fail leaves it as it was, unless it says otherwise.
#pragma once

#include "run/recovery.h"
#include "run/shared.h"
#include "run/undo.h"

// The kinds of file that a run follows as they are saved.
typedef enum {
    FILES_BEHAVIOUR,
    FILES_SCENE,
    FILES_KERNELS,
    FILES_PARAMETERS,
    FILES_KINDS
} FileKind;

// What the user had chosen when a behaviour last stopped running.
typedef struct {
    char *path;
    Pairs chosen; // For its parameters.
    Settings settings;
} RememberedValues;

// What a run is made from, besides its scene.
typedef struct {
    ARRAY(RememberedValues) remembered;
    Strings opened;            // The real path of each behaviour that has run, oldest first.
    Watch behaviour_files;     // As of the last attempt to build the behaviour.
    Error errors[FILES_KINDS]; // Why the files on disk are not the ones running.
    Pairs snapshot_code;       // That of the latest snapshot whose code is not the one running.
} Sources;

typedef struct Layer {
    Shared *shared; // Borrowed from the session, as the next two are.
    Device *device;
    Messages *messages;
    World *world; // Null until something has been opened.
    Setup setup;
    Sources sources;
    History history;
    Undo undo;
    Recovery recovery;
    bool cannot_rewind;    // Nothing will ask for the history, so none is kept.
    float *recovered_feed; // The feed's values just after a fault.

    Error fault;             // What made it pause the session.
    bool fault_stopped_play; // The run was playing, so a save that may mend the fault plays on.
    bool unchecked;          // The GPU may yet report a fault in a step that has been taken.
    uint64_t steps;          // Taken since motes started, less those that a fault has taken back.
    // Counts that only go up, by which others notice what has happened.
    uint32_t switches; // To another behaviour's files.
    uint32_t restarts;
    uint32_t jumps; // Restarts and rewinds.
    uint32_t failed_steps;
    uint32_t losses;   // Failures after which the state could not be put back exactly.
    bool hook_resizes; // A step of this behaviour has begun with its hook resizing a table.
    bool told_of_history;
} Layer;

// The result has no behaviour until layer_open starts one.
Layer *layer_new(Shared *shared);
void layer_destroy(Layer *layer);

// A plan to go on as it is. It first waits for the steps under way, since a fault in one turns the
// clock back.
Plan layer_plan(Layer *layer);
// Builds the plan's world beside the running one, and swaps only if all of it worked. It frees the
// plan either way.
bool layer_apply(Layer *layer, Plan *plan, Error *error);

Values layer_values(const Layer *layer);
// Lets the parts drive the values. It is needed whenever the time or the feed has changed.
void layer_drive(Layer *layer);
// Gives shaders the feed from now on. The caller then calls layer_drive. A restart empties it.
void layer_feed(Layer *layer, Feed feed);
// Puts the pointer at a place in the world.
void layer_point(Layer *layer, Pointer pointer);
// Width over height, of the projection that passes and hooks see.
float layer_aspect(const Layer *layer);
// Sets the session's `aspect`.
void layer_fix_aspect(Layer *layer, float aspect);
// Passes the settings on to the world and to the session, after they have changed.
void layer_follow_settings(Layer *layer);

// One step, in two halves. The first takes any copies that are due, and calls the hook
// `before_step`. The second queues the passes. Between them, only layer_check and changes for which
// layer_sets_in_place holds may come. A failure of either becomes the fault.
bool layer_begin_step(Layer *layer, Error *error);
bool layer_finish_step(Layer *layer, Error *error);
// Collects prints and faults from the steps so far. Without `wait`, those that have not arrived
// show in a later call. A failure becomes the fault, and the run goes back to before the step that
// had it; the error says how far it got. Call it with `wait` before anything changes the run.
bool layer_check(Layer *layer, bool wait, Error *error);
// Leaves the run as a step does that fails and is taken back. That may take a copy for the history.
void layer_skip_failed_step(Layer *layer);
// How a failure has left the state half done, or null if none has. The caller frees it.
char *layer_damage(const Layer *layer);
// Pauses, and keeps the error as the fault. Returns false.
bool layer_fault(Layer *layer, const Error *error);
