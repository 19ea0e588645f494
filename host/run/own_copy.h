// The user's own copy of a bundled or installed behaviour, which no upgrade will overwrite.
#pragma once

#include "behaviour/behaviour.h"

// Whether its shader is not the user's to edit, or is no file but a snapshot's text.
bool own_copy_is_needed(const Behaviour *behaviour);
// Writes the behaviour as it is running, under its own name, to a new folder of the user's. Returns
// the path of the new .so or .comp file, for the caller to free.
char *own_copy_write(const Behaviour *behaviour, Error *error);
// The files of the copies that there are.
Strings own_copy_list(void);
