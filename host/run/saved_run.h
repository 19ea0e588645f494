// A whole run as the chunks of a snapshot, and back. docs/files.md lists what they hold.
#pragma once

#include "run/plan.h"
#include "run/snapshot.h"

bool saved_run_write(const World *world, const Settings *settings, const char *path, Error *error);
// The chunks to save at `path`. They borrow from `state`, which is the world's or a copy of it, and
// from nothing else.
Snapshot saved_run_chunks(const World *world, const State *state, const Settings *settings,
                          const char *path);
void saved_run_free_chunks(Snapshot *snapshot);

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
