// Lays out the text of one program round a behaviour's code. In order, a program has:
//
//   1. switches, and the fields of struct Particle;
//   2. what each feature defines, and the type's `first` files;
//   3. shaders/behaviour/prelude.glsl, which says what each macro means;
//   4. the type's `before` files, and what each feature writes;
//   5. the declarations of the behaviour that the generated lines name, and what those reach;
//   6. what the type writes, its `after` files, and `main`, which calls motes_main(invocation).
#pragma once

#include "glsl/listing.h"
#include "glsl/reach.h"

typedef struct Shader Shader;

// A program's text, as it is being written.
typedef struct Wrapper {
    const Shader *shader;
    const Outline *outline;
    const struct ProgramType *type;
    const Pass *pass; // May be null.
    Uses uses;        // Of the behaviour's code that the program runs.
    Listing *listing;
    Origin origin; // Where errors in generated lines are reported.
    Error *error;  // Gains a problem if a file cannot be read.
    struct Needs *needs;
} Wrapper;

// One way of running a behaviour's code, such as a pass or a way of drawing. A type is known by its
// address. Any member may be null.
typedef struct ProgramType {
    const char *switches;  // "DRAW GLOW" defines MOTES_DRAW and MOTES_GLOW.
    const Define *defines; // Constants.
    // Paths within the shader folder, with spaces between them.
    const char *first, *before, *after;
    void (*write)(Wrapper *wrapper);
    // What the program's code uses. Without this, that is what its pass uses if it has one, and
    // otherwise the outline's `draw_uses`.
    Uses (*uses)(const Outline *outline);
    bool steps; // The program runs its pass as a step does, and so has MOTES_PASS.
    // A type that compiles sooner, and can draw the same dots after an edit.
    const struct ProgramType *quicker;
} ProgramType;

// The particles' spawn, and a pass or a table's spawn.
extern const ProgramType program_spawn, program_pass;
// A program that is never run. It holds all the code that no program before it does, so that the
// driver finds the errors in that, and it works out the defaults that are not plain numbers.
extern const ProgramType program_check;

Uses wrapper_uses(const Outline *outline, const ProgramType *type, const Pass *pass);
// Reads a type's files ahead of need, so that they are watched.
bool wrapper_load(const Shader *shader, const ProgramType *type, Error *error);
// Notes in the shader which of its symbols the program holds.
bool wrapper_write(Shader *shader, const ProgramType *type, const Pass *pass, Listing *listing,
                   Error *error);

// These two are for the hooks that write GLSL. `files` is as in a ProgramType.
#define wrapper_line(wrapper, ...) listing_line((wrapper)->listing, (wrapper)->origin, __VA_ARGS__)
void wrapper_include(Wrapper *wrapper, const char *files);
