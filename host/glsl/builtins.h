// The table of the names that motes gives to shaders, which is the manual's page docs/names.md.
#pragma once

#include "lib/text.h"

typedef struct {
    char *signature; // Such as "float sim.dt" or "vec4 motes_far()".
    char *name;      // Such as "sim.dt" or "motes_far".
    char *help;
    int line;
} Builtin;

typedef ARRAY(Builtin) Builtins;

// `library` is the folder of the host's shaders. The caller frees the path.
char *builtins_path(const char *library);
Builtins builtins_read(const char *library);
void builtins_free(Builtins *builtins);
