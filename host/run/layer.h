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

// How far reload.h has got with the files. Zeroed, it is idle.
typedef struct {
    Behaviour *compiling; // A new version that the driver is working on, or null.
    uint32_t switches;    // The run's count of those when it began. A switch makes it pointless.
    double notice_time;   // When to say that it is still compiling.
    uint32_t count;       // Of the saves that have been reloaded.
    uint32_t behaviour_count; // Of the times that the behaviour has been.
    bool tried;               // Some reload has worked or failed. The caller may clear this.
} Reloader;

// What switching.h keeps. Zeroed, nothing has been switched.
typedef struct {
    char *previous;       // The file of the behaviour that ran before this one, or null.
    Layers held;          // Runs that were switched away from, oldest first.
    Layer *leaving;       // The one that is fading out, or null.
    uint64_t fade_steps;  // How many of this layer's steps that takes,
    uint64_t fade_done;   // and how many have been taken.
    char *wanted;         // The target of a switch that waits for its compile, or null,
    Behaviour *arriving;  // and what is being compiled for it.
    bool has_started_all; // That includes the programs for its first frame.
} Switching;

struct Layer {
    char *name; // Null for a run that is only held, or is fading out.
    int references;
    // The main layer's settings, from which another takes those that all share. Otherwise null.
    const Settings *leader;
    double owed;    // The simulated seconds by which it is behind the main layer.
    Shared *shared; // Borrowed from the session, as the next two are.
    Device *device;
    Messages *messages;
    World *world; // Null until something has been opened.
    Setup setup;
    Sources sources;
    Reloader reloader;
    Switching switching;
    struct LayerDrawing *drawing;
    History history;
    Undo undo;
    Recovery recovery;
    bool cannot_rewind;    // Nothing will ask for the history, so none is kept.
    float *recovered_feed; // The feed's values just after a fault.

    Error fault;             // What has stopped it. That of the main layer pauses the session.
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
};

#define MAIN_LAYER "main"

// The result has no behaviour until layer_open starts one. The first layer of a session is its
// main.
Layer *layer_new(Shared *shared, const char *name);
Layer *layer_share(Layer *layer);
void layer_release(Layer *layer);

static inline bool layer_is_main(const Layer *layer) {
    return layer == layer->shared->main;
}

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
// Passes the settings on to the world, the session and the other layers, after they have changed.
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
// Keeps the error as the fault, and returns false. The main layer's pauses the session, and is the
// caller's to report. Any other's stops only that layer, and is reported here.
bool layer_fault(Layer *layer, const Error *error);
