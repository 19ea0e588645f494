// A behaviour: its plugin if it has one, its shader, and its parameter values.
#pragma once

#include "behaviour/params.h"
#include "behaviour/plugin.h"
#include "behaviour/shader.h"

typedef struct Behaviour {
    char *name;
    char *path;     // The .so or .comp file.
    Plugin *plugin; // Null for a bare shader.
    Shader *shader;
    Params params;    // The shader's uniforms, in order, and then those for the hooks alone.
    Watch files;      // As they were read, so that it can be built again without the disk.
    Strings commands; // The lines that its hooks have queued, and that have yet to run.
} Behaviour;

// Text to use in place of a behaviour's files. Zeroed, there is none.
typedef struct {
    const Pairs *code; // As in code.h.
    bool wins;         // Over the files that exist, too.
} HeldCode;

// Loads the files and starts compiling. `running` may be null; it only lends an unchanged plugin.
Behaviour *behaviour_start(const char *path, const Behaviour *running, HeldCode held,
                           const ShaderOptions *options, Watch *watch, Error *error);
// Waits for the compiler. Then it has default parameters.
bool behaviour_finish(Behaviour *behaviour, Error *error);
// Shares the code, and copies the values.
Behaviour *behaviour_copy(const Behaviour *behaviour);
void behaviour_destroy(Behaviour *behaviour);

// All zero for a bare shader.
const motes_plugin_info *behaviour_info(const Behaviour *behaviour);
// Gives one of its programs the current parameter values, and binds their textures.
void behaviour_upload(const Behaviour *behaviour, Program *program);
// Comes first for a program of an earlier version of its shader. That gets only the parameters
// whose types are unchanged, and keeps its other values.
void behaviour_upload_to_older(const Behaviour *behaviour, const Outline *older, Program *program);
// The value that a number or uniform in a pragma has now, as three components.
void behaviour_quantity(const Behaviour *behaviour, Quantity quantity, double out[3]);
