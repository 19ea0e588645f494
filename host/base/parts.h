// All that the core knows of the optional parts in host/parts: lists, which the build makes.
#pragma once

#include "lib/error.h"

// The hooks of the parts that have them, in the order of meson_options.txt. Each list ends with
// null.
extern const struct Feature *const feature_list[];     // What a shader asks for.
extern const struct Drawer *const drawer_list[];       // Ways of drawing.
extern const struct Surfaces *const surfaces_list[];   // What can be made of a mesh.
extern const struct SetupHooks *const setup_list[];    // What scenes, snapshots and undo carry.
extern const struct Service *const service_list[];     // What goes on beside a run.
extern const struct Allocator *const allocator_list[]; // Where buffers get their memory.
extern const char *const part_names[];

// Something that a user can ask for, and that this build lacks.
typedef struct {
    const char *words;   // As the user would write it, such as an option or an extension.
    const char *options; // The meson options that bring it.
} LeftOut;

extern const LeftOut parts_left_out[];

// GLSL: empty functions, in place of those that only give a hint to a part that this build lacks.
extern const char parts_idle_hints[];

// For words that the core does not know. If they belong to a part that was left out, this adds an
// error that says how to build it, and returns true. Letter case does not matter.
bool parts_explain(const char *words, Error *error);
