// The files of GLSL that go round behaviours' own code. Each is read when a program first needs it,
// and reloads share them for as long as none changes.
#pragma once

#include "glsl/source.h"

typedef struct {
    char *name;
    Source *source;
} PreludeFile;

typedef struct {
    int references;
    char *library; // The host's shader folder.
    ARRAY(PreludeFile) files;
    Watch watch;
    Pairs driver_macros; // Which macros the driver has been found to define.
} Prelude;

// Shares `running`, which may be null, if its files are unchanged.
Prelude *prelude_open(const char *library, Prelude *running);
void prelude_release(Prelude *prelude);
// `name` is a path within the library, such as "behaviour/step.glsl". The result lasts as long as
// the prelude does, and is null on failure.
const Source *prelude_file(Prelude *prelude, const char *name, Error *error);
