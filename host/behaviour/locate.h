// Where motes' own files are, and which file a behaviour's name means.
#pragma once

#include "base/error.h"

// Each is the caller's to free. `name` is such as "shaders" or "config/default.ini".
char *locate_data(const char *name);
char *locate_header(void);
// In the user's XDG config folder, or null if they have no home.
char *locate_user_config(const char *name);

// Each name on the search path with its .so or .comp file, sorted by name. A bundled one is left
// out if the current folder has one of its name, unless config/found-first.txt lists it.
Pairs locate_behaviours(void);
// Whether the file is in the folder of the plugins that come with motes.
bool locate_is_bundled_plugin(const char *path);
// Whether config/found-first.txt lists the name: that bundled behaviour never gives way to another.
bool locate_is_found_first(const char *name);
// `target` is a name, a .so or .comp file, or a plugin's folder. A name that is not on the search
// path is looked for in the current folder. The caller frees the path.
char *locate_behaviour(const char *target, Error *error);
