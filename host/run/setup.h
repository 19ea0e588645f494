// How a part adds to what a run is asked to be: the hooks of parts/NAME/setup.c. All are optional.
//
// A part may have settings, and data of its own that lives with the settings. Plans and `undo` copy
// that data. Users reach it through *entries*, which are named like settings and set, read, saved
// and edited in the same ways, but have no fixed name or type.
#pragma once

#include "base/parts.h"
#include "run/feed.h"
#include "run/settings.h"

typedef struct Layer Layer;
typedef struct Plan Plan;

// A change to another behaviour, scene or snapshot, as it is being planned.
typedef struct {
    const Layer *layer; // As it still is. It has no world at start-up.
    const Behaviour *behaviour;
    Settings *settings;
    // The scene's keys, which are set next. A hook takes out the entries that are not to be.
    Pairs *keys;
    const Settings *remembered; // The settings that the behaviour last ran with, or null.
    bool has_scene;
    bool keeps; // The user asked to keep the particles.
} Switch;

typedef struct SetupHooks {
    const SettingRow *settings; // Read them with settings_number.
    // Adds the defaults that follow from a behaviour's code. The plugin's own win over them.
    void (*suggest)(const Behaviour *behaviour, Pairs *keys);

    // The part's data, which starts zeroed. See settings_data.
    size_t size;
    void (*copy)(void *to, const void *from);
    void (*free)(void *data);

    // Patterns for the names of its entries, as for fnmatch. The list ends with null. A part with
    // entries needs `set` and `get`.
    const char *const *entries;
    // A null value removes the entry.
    bool (*set)(Values values, const char *name, const char *value, bool from_scene, Error *error);
    // The caller frees the value. Null if there is no such entry.
    char *(*get)(Values values, const char *name, Error *error);
    // Whether an entry's value is a path, which in a scene is relative to the scene.
    bool (*is_path)(const char *value);

    // Adds its entries to the keys of a scene that is to be saved at `path`.
    void (*describe)(Values values, const char *path, Pairs *keys);
    // All of its data as facts of the snapshot at `path`, and back.
    void (*save)(const Settings *settings, const char *path, Pairs *facts);
    void (*restore)(Settings *settings, const char *path, const Pairs *facts);

    // Gives parameters and settings their values for a time, with params_drive.
    void (*drive)(Settings *settings, Params *params, double time, const Feed *feed);
    // For a plain value that the user has just set, or with `is_set` false has unset. Returns
    // whether the values must be driven again.
    bool (*note_choice)(Values values, const char *name, bool is_set);
    // Whether `drive` may forget something as time passes, and so must not run on past a fault.
    bool (*forgets)(const Settings *settings);

    // For a part that reads the files which parameters name.
    //
    // Reads those of the plan's behaviour. One that fails joins `awaited`, unless that is null.
    bool (*load_files)(const Layer *layer, Plan *plan, Watch *awaited, Error *error);
    // Reads again those that have been saved, and returns how many. Adds to `errors` each that is
    // not as it is on the disk. `wait` is as for watch_changed.
    uint32_t (*poll_files)(Layer *layer, bool wait, Error *errors);
    // Brings those that change with time to that of the clock.
    bool (*seek)(const Behaviour *behaviour, double seconds, Error *error);
    // The parameters are being kept for `undo`, and `load_files` comes before they run again.
    void (*set_aside)(Params *params);

    // These work on a plan's settings.
    bool (*plan_switch)(const Switch *change, Error *error);
    void (*plan_restart)(Settings *settings);
    // `settings` are an earlier run's, which take from `present` what `undo` must leave alone.
    void (*plan_return)(Settings *settings, const Settings *present);
    // A `switch` carries on what the session is playing. `present` are the settings that it leaves,
    // and its clock reads `seconds` more than that of the run which takes over.
    void (*plan_carry_on)(Settings *settings, const Settings *present, double seconds);
    // Gives any notices after a plan has been applied. At start-up, `before.params` is null.
    void (*tell)(const Layer *layer, Values before);
} SetupHooks;

// Loops over the parts that have a hook. Call it as `(*part)->hook(...)`.
#define setup_each(part, hook)                                                                     \
    for (const SetupHooks *const *part = setup_list; *(part); (part)++)                            \
        if ((*(part))->hook)

static inline bool setup_load_files(const Layer *layer, Plan *plan, Watch *awaited, Error *error) {
    setup_each (part, load_files)
        if (!(*part)->load_files(layer, plan, awaited, error)) return false;
    return true;
}

static inline bool setup_seek(const Behaviour *behaviour, double seconds, Error *error) {
    setup_each (part, seek)
        if (!(*part)->seek(behaviour, seconds, error)) return false;
    return true;
}

// For `suggest`: adds a point as a setting's default, unless it is the origin.
void settings_suggest_point(Pairs *keys, const char *name, const float point[3]);
// The data of the part that has these hooks.
void *settings_data(const Settings *settings, const SetupHooks *hooks);
// The hooks of the part that keeps the entry of that name, or null if it is no entry.
const SetupHooks *settings_entry_keeper(const char *name);
