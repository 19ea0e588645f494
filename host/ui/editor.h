// Opens a file in the user's editor: $VISUAL, or $EDITOR, or else whatever xdg-open chooses.
#pragma once

#include "lib/error.h"

#include <sys/types.h>

// Zeroed, none is running.
typedef struct {
    ARRAY(pid_t) running;
    pid_t in_terminal; // The one that has taken over the terminal, or 0.
} Editors;

// `line` is 0 for no line in particular.
bool editors_open(Editors *editors, const char *path, int line, Error *error);
// Collects those that have ended. False if one of them failed.
bool editors_reap(Editors *editors, Error *error);
// The editors are left running.
void editors_free(Editors *editors);
