// The keys that a scene, a config file or a snapshot gives. saved_scene.h writes a run as such
// keys.
#pragma once

#include "run/settings.h"

// Zeroed, there is none.
typedef struct {
    char *path;
    Pairs keys; // "section.key". File names in them are already relative to the current folder.
    Watch watch;
    bool is_preset;        // The scene is for the running code, whatever behaviour it names.
    bool files_are_unused; // The run kept its state, and did not start from the scene's files.
} Scene;

// Free the scene even if this fails.
bool scene_read(Scene *scene, const char *path, Error *error);
// The same, but a bare file name that is not in the current folder may be a preset's.
bool scene_read_target(Scene *scene, const char *target, Error *error);
// config/default.ini, and then the user's own.
bool scene_read_config(Pairs *keys, Error *error);
Scene scene_copy(const Scene *scene);
void scene_free(Scene *scene);
// Where the file gives a key, or 0.
int scene_line_of(const Scene *scene, const char *name);

// The behaviour as the file `from` should name it: by its name if that leads to it from any folder,
// and otherwise by a relative path. The caller frees it.
char *scene_name_behaviour(const char *from, const Behaviour *behaviour);
// The reverse: a name as it is, or the file relative to `from`. The caller frees it.
char *scene_resolve_target(const char *from, const char *target);
