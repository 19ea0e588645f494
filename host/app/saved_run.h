// A whole run as the named values of a snapshot, and back. docs/files.md lists the names.
#pragma once

#include "app/draft.h"
#include "io/snapshot.h"

bool saved_run_write(Session *session, const char *path, Error *error);

// The settings, as a scene that is not watched. Its behaviour is the one that can be found today.
void saved_run_scene(const Snapshot *snapshot, const char *path, Scene *scene);
// Plans to go on from the snapshot. Its parameters and data are only for the behaviour that made
// it.
bool saved_run_restore(Snapshot *snapshot, const char *path, Draft *draft, Error *error);
