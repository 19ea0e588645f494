// A change to a run, worked out on copies. layer_plan starts one that means "go on as you are", the
// functions here alter it, and layer_apply makes the change all at once or not at all.
#pragma once

#include "run/scene.h"
#include "run/shared.h"
#include "state/history.h"
#include "step/build.h"

typedef struct Layer Layer;
// Each holds a reference.
typedef ARRAY(Layer *) Layers;

// What a run was asked to be, beyond its behaviour and its state.
typedef struct {
    Settings settings;
    Scene scene;
    char *points_file;    // Where the loaded points came from, as the user named it, or null.
    char *points_columns; // The names that the user gave its columns, or null.
    // Each table that has been loaded, with its file, or with "" if no one file gives its cells.
    Pairs grid_files;
    Layers layers; // Those that run beside it. Only the main layer has any.
} Setup;

void setup_free(Setup *setup);

typedef struct Plan {
    WorldPlan world;
    Setup setup;
    // Tables, each with a file. A file is read against the shape that its table turns out to have,
    // so these are loaded after the world has been built, and before it is swapped in.
    Pairs files_to_load;

    // What happens to the run's past.
    bool is_edit;       // History takes a copy first, for `rewind` to go back to.
    bool can_be_undone; // The whole run is kept first, for `undo`.
    enum { UNDO_NEITHER, UNDO_BACK, UNDO_FORWARD } undoes; // For `undo` and `redo` themselves.
    bool restarts;                                         // History and trails are dropped.
    const Moment *rewinds_to;                              // Or null.
    bool holds_sizes;   // Tables keep the shapes that they come with until the next step.
    bool switches;      // From now on, the files to watch are those of the plan's behaviour.
    bool resets_layers; // The other layers are reset with it, so `undo` takes them back too.

    // For `switch`. Both are borrowed, and may be null.
    Layer *keeper; // An empty layer, which gets the run as it was.
    Layer *held;   // The layer whose world is to go on, in place of a new one.
} Plan;

// A plan to be what `world` and `setup` are now. It shares the state. `world` may be null.
Plan plan_create(const World *world, const Setup *setup);
// Leaves it zeroed, so it can be freed again.
void plan_free(Plan *plan);

// Starts compiling the behaviour at `path` as the settings need it. `running` may be null. So may
// `spare`, which is code for any of its files that are missing.
Behaviour *plan_compile(const Shared *shared, const Settings *settings, const Behaviour *running,
                        const char *path, const Pairs *spare, Watch *watch, Error *error);
// Takes over a new version of the plan's behaviour, which gets the old one's parameter values.
void plan_replace_code(Plan *plan, Behaviour *behaviour);
// Works out the default settings anew, from the behaviour, the config files and the plan's scene.
bool plan_suggest(Plan *plan, const Pairs *config, Error *error);
// A parameter, a setting or an entry. A null value unsets.
bool plan_set(Plan *plan, const char *name, const char *value, Error *error);
// The same for a key of the file `scene`, in which a file's name is relative to that.
bool plan_set_from_scene(Plan *plan, const char *scene, const Pair *key, Error *error);
// As params_withdraw.
void plan_withdraw(Plan *plan, const char *name);
// Gives the values what the parts drive them to at a time, except that tables keep the shapes that
// they come with: see sizes.h. Call layer_drive once the plan has been applied.
void plan_drive(Plan *plan, double time, const Feed *feed);
// Takes the count from the settings, keeping the particles that there are.
void plan_recount(Plan *plan);
// Gives a table the cells that have been loaded for it, if any have.
void plan_take_loaded_cells(Plan *plan, const TableSpec *spec);
// Starts again from step 0, with the points and the cells that have been loaded.
void plan_restart(Plan *plan, uint32_t count);
// Becomes the whole run that another plan describes. The settings that are no part of a run, such
// as the window's, stay.
void plan_return(Plan *plan, const Plan *earlier);
// Goes back to the resources of an earlier copy.
void plan_rewind(Plan *plan, const Moment *moment);
