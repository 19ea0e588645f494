// Presets: the scenes that are offered for a behaviour, and can be named without a path.
#pragma once

#include "lib/text.h"

// The bundled scenes, and then those in the user's config folder.
Strings presets_installed(void);
// The presets of the behaviour in the file `path`, whose shader is the file `shader`: the installed
// scenes for a behaviour of its name, and then the scenes beside it that name it.
Strings presets_list(const char *path, const char *shader);
// The file of the preset NAME.ini among `files`, or null. With a behaviour's name, which may be
// null, NAME may leave out "BEHAVIOUR-", and a number counts through the files from 0.
const char *presets_choose(const Strings *files, const char *behaviour, const char *name);
