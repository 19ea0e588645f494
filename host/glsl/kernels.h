// The host's own programs, which know nothing of any behaviour. Each is a .comp file in a folder of
// shaders/, or a .vert file with its .frag. A folder is compiled when it is first required.
#pragma once

#include "base/watch.h"
#include "glsl/listing.h"
#include "gpu/program.h"

typedef struct {
    char *name; // Such as "step/scan".
    Program *program;
} Kernel;

// The programs of one folder.
typedef struct {
    // The folder, such as "step". To compile one folder in several ways, add a plus sign and a
    // word.
    const char *name;
    const Define *defines; // Constants for all of them, or null.
} KernelSet;

// Set `folder`, which it frees, and zero the rest.
typedef struct {
    char *folder;              // The host's shaders.
    ARRAY(KernelSet) required; // Those that have been compiled.
    ARRAY(Kernel) list;
    Text sources; // Of them all, end to end.
    Watch watch;
} Kernels;

// Compiles the set, unless that has been done. Its name and its defines must last for ever.
bool kernels_require(Kernels *kernels, KernelSet set, Error *error);
// Compiles all that were required again, beside the old ones, and swaps only if all compiled.
bool kernels_reload(Kernels *kernels, Error *error);
// `name` is the set's, a slash, and the file's with no extension. The set must have been required.
// Valid until the next reload.
Program *kernels_get(const Kernels *kernels, const char *name);
void kernels_free(Kernels *kernels);
