// A behaviour as one .comp file that needs no other.
#pragma once

#include "lib/error.h"

// What a plugin has and a shader cannot keep. Zeroed, it is empty.
typedef struct {
    Strings notes; // A sentence for each hook and parameter.
    Text flags;    // Its settings, as on the command line, each after a space.
} Losses;

// Appends some of the shader file `from`. Each picture that an annotation names gets its full path,
// so that a copy in another folder still finds it.
void lone_shader_add_text(const char *from, const char *text, size_t length, Text *out);

// `path` is a .so or .comp file. Its own includes are written out in place, and the values that a
// plugin gives become the uniforms' initialisers, which takes a GPU.
bool lone_shader_make(const char *path, Text *out, Losses *losses, Error *error);
