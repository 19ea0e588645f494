// A behaviour's GLSL, wrapped in the host's kernel once for each thing that it is used for.
#pragma once

#include "behaviour/prelude.h"
#include "glsl/rewrite.h"
#include "gpu/program.h"

typedef enum {
    PROGRAM_SPAWN,
    PROGRAM_GLOW,
    PROGRAM_SOLID,
    PROGRAM_POINTS,
    PROGRAM_PICK,
    PROGRAM_STAGED, // Leaves dots for a kernel to draw: see render/dots.h.
    PROGRAM_PASS,
    PROGRAM_CELLS, // Runs a grid's `shade`, which is its pass.
    PROGRAM_POST,  // Runs any of the post passes.
    PROGRAM_FUSED, // A pass and then glow: see render/fused.h.
} ProgramKind;

// How many textures each thing that the neighbour search makes is read from. All are 0 while the
// copy of the particles fits in a storage block; the sieve then has one.
typedef struct {
    uint32_t copy, sieve, slots;
} Pieces;

// With more pieces of the copy, a program would have too many textures.
enum { MOST_COPY_PIECES = 20 };

// In the site of a fault, with the index of a pass that is marked `:still` and moved a particle.
#define STILL_FAULT 0x20000000U

typedef struct {
    const Gpu *gpu;
    const char *library; // The host's shader folder.
    Prelude *prelude;    // One that is in use, or null.
    bool guard;          // Loops are charged to a budget.
    ProgramKind drawing; // The way of drawing that is about to be needed.
    Pieces pieces;       // Those that are likely to be.
} ShaderOptions;

typedef struct {
    ProgramKind kind;
    const Pass *pass;
    Program *program;
    Listing listing; // Until it has been compiled.
    Error *failure;  // Remembered, so that it is not compiled for every frame.
    bool used;       // shader_program has given it out.
} Variant;

typedef struct {
    int references;
    const Gpu *gpu;
    bool guard;
    ProgramKind drawing; // As in its options.
    Pieces pieces;
    bool is_edit; // It was compiled to replace one that was running.
    enum { FUSING_UNTRIED, FUSING_POSSIBLE, FUSING_CHECKED, FUSING_NEVER } fusing;
    Source source;
    Prelude *prelude;
    Outline outline;
    Rewrite rewrite;
    Error warnings; // Likely mistakes in code that is valid.
    ARRAY(Variant) variants;
} Shader;

// Reads it and starts compiling. `text` is as for source_preprocess.
Shader *shader_start(const char *path, const char *text, const ShaderOptions *options, Watch *watch,
                     Error *error);
// Also starts the programs for spawning and drawing that will be needed as soon as it replaces that
// one. With `stages`, dots are to be staged.
void shader_prepare_to_replace(Shader *shader, const Shader *running, bool stages);
// PROGRAM_STAGED if that can spare an edit the compiling of `kind`, and otherwise `kind`.
ProgramKind shader_quickest_drawing(const Shader *shader, ProgramKind kind);
// Whether all that has been started is compiled. It waits up to `seconds` for each program.
bool shader_wait(const Shader *shader, double seconds);
bool shader_finish(Shader *shader, Error *error);
Shader *shader_share(Shader *shader);
void shader_release(Shader *shader);

// If that is a change, programs that read other particles are compiled again when next needed.
void shader_set_pieces(Shader *shader, Pieces pieces);
// Starts compiling it, if need be, and says whether it is done.
bool shader_program_ready(Shader *shader, ProgramKind kind, const Pass *pass);
// Waits for it. `pass` is for PROGRAM_PASS, PROGRAM_CELLS and PROGRAM_FUSED.
Program *shader_program(Shader *shader, ProgramKind kind, const Pass *pass, Error *error);

// The USES_ bits of the code that a variant runs, and its text.
unsigned wrapper_uses(const Shader *shader, const Variant *variant);
void wrapper_write(const Shader *shader, Variant *variant);
