// A whole run as the chunks of a snapshot, and back. docs/files.md lists what they hold.
#pragma once

#include "run/layer.h"
#include "run/snapshot.h"

// A layer and those beside it, ready to be saved. Zeroed, it is empty.
typedef struct {
    Snapshot snapshot;
    ARRAY(State) states; // What its chunks borrow from.
} SavedRun;

bool saved_run_write(const Layer *layer, const char *path, Error *error);
// Lists the chunks to save at `path`. With `copies`, the run may go on while they are written, and
// it fails if the GPU has no room for that. Free it either way.
bool saved_run_take(SavedRun *saved, const Layer *layer, const char *path, bool copies);
void saved_run_free(SavedRun *saved);

// The names of the layers beside the main one.
Strings saved_run_layers(const Snapshot *snapshot);
// One of those as a snapshot of its own, which borrows all but its array of chunks.
Snapshot saved_run_of_layer(const Snapshot *snapshot, const char *name);
// As a layer's `owed`.
double saved_run_owed(const Snapshot *snapshot);

// The settings, as a scene that is not watched. Its behaviour is the one that can be found today.
Scene saved_run_scene(const Snapshot *snapshot, const char *path);
// The code that made the snapshot, as in behaviour/code.h. Null if it holds none.
const Pairs *saved_run_code(const Snapshot *snapshot);
// Whether that behaviour, or one of its name, made the snapshot at `path`.
bool saved_run_is_made_by(const Snapshot *snapshot, const char *path, const Behaviour *behaviour);
// A file that the snapshot at `path` names. It is at `relative` if the two were moved together, and
// otherwise where it `was`, which may be null. The caller frees the path.
char *saved_run_find_file(const char *path, const char *relative, const char *was);
// Plans to go on from the snapshot, which must stay open until the plan is applied. Its parameters
// and private resources are only for the behaviour that made it, or one of the same name.
bool saved_run_restore(Snapshot *snapshot, const char *path, Plan *plan, Error *error);
