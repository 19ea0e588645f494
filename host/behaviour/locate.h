// Where motes' own files are, and which file a behaviour's name means.
#pragma once

#include "base/messages.h"

// Each is the caller's to free. `name` is such as "shaders" or "config/default.ini".
char *locate_data(const char *name);
char *locate_header(const char *name); // Such as "motes/plugin.h".
// In the user's XDG config folder, or null if they have no home.
char *locate_user_config(const char *name);

// The file that the file `from` means by a relative path. If `from` is a link and has no such file
// beside it, that is the one beside its target.
char *locate_beside(const char *from, const char *name);

// Each name in MOTES_PLUGIN_PATH, the user's folders and the bundled ones, with its .so or .comp
// file, sorted by name.
Pairs locate_installed(void);
// The same, but a shader in the current folder stands in for a bundled behaviour that it hides.
Pairs locate_behaviours(void);
// The plugins of another kind, "formats" or "inputs", which are in folders of that name: each name
// with its .so file, in the order of the search, and so with repeats. Unless `name` is null, only
// those of that name, in any letter case.
Pairs locate_plugins(const char *kind, const char *name);
// Whether the file is in the folder of the plugins that come with motes.
bool locate_is_bundled_plugin(const char *path);
// Whether an upgrade or a `meson install` would overwrite this shader of the behaviour at `path`.
bool locate_is_installed(const char *path, const char *shader);

// `target` is a name, a .so or .comp file, or a plugin's folder, as the user typed it. A name may
// also mean a file in the current folder. The caller frees the path.
char *locate_behaviour(const char *target, Error *error);
// The same for what a scene or a snapshot says, in which a name must be an installed one.
char *locate_saved_behaviour(const char *target, Error *error);
// Says so if the name that led to `path` could also have meant other files.
void locate_tell_of_hidden(const char *target, bool is_saved, const char *path, Messages *messages);
