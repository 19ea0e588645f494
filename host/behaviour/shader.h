// A behaviour's GLSL, wrapped in the host's kernel once for each thing that it is used for.
#pragma once

#include "behaviour/prelude.h"
#include "behaviour/wrapper.h"
#include "glsl/rewrite.h"
#include "gpu/program.h"

// Old names.
typedef const ProgramType *ProgramKind;
extern const ProgramType old_programs[];
#define PROGRAM_GLOW (&old_programs[0])
#define PROGRAM_SOLID (&old_programs[1])
#define PROGRAM_POINTS (&old_programs[2])
#define PROGRAM_PICK (&old_programs[3])
#define PROGRAM_STAGED (&old_programs[4])
#define PROGRAM_PASS (&old_programs[5])
#define PROGRAM_FUSED (&old_programs[6])
#define PROGRAM_CELLS (&grid_shade_program)
#define PROGRAM_POST (&post_program)
extern const ProgramType grid_shade_program, post_program;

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
    const char *library;        // The host's shader folder.
    Prelude *prelude;           // One that is in use, or null.
    bool guard;                 // Loops are charged to a budget.
    const ProgramType *drawing; // The way of drawing that is about to be needed.
    Pieces pieces;              // Those that are likely to be.
} ShaderOptions;

typedef struct {
    const ProgramType *type;
    const Pass *pass;
    Program *program;
    Listing listing; // Until it has been compiled.
    Error *failure;  // Remembered, so that it is not compiled for every frame.
    bool used;       // shader_program has given it out.
} Variant;

typedef struct Shader {
    int references;
    const Gpu *gpu;
    bool guard;
    const ProgramType *drawing; // As in its options.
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

// Compiles the programs that features need for a picture, besides the one that draws particles.
bool shader_compile_extras(Shader *shader, Error *error);

// Reads it and starts compiling. `text` is as for source_preprocess.
Shader *shader_start(const char *path, const char *text, const ShaderOptions *options, Watch *watch,
                     Error *error);
// Also starts the programs for spawning and drawing that will be needed as soon as it replaces that
// one. With `stages`, dots are to be staged.
void shader_prepare_to_replace(Shader *shader, const Shader *running, bool stages);
// PROGRAM_STAGED if that can spare an edit the compiling of `type`, and otherwise `type`.
const ProgramType *shader_quickest_drawing(const Shader *shader, const ProgramType *type);
// Whether all that has been started is compiled. It waits up to `seconds` for each program.
bool shader_wait(const Shader *shader, double seconds);
bool shader_finish(Shader *shader, Error *error);
Shader *shader_share(Shader *shader);
void shader_release(Shader *shader);

// If that is a change, programs that read other particles are compiled again when next needed.
void shader_set_pieces(Shader *shader, Pieces pieces);
// Starts compiling it, if need be, and says whether it is done.
bool shader_program_ready(Shader *shader, const ProgramType *type, const Pass *pass);
// Waits for it. `pass` is for &program_pass, PROGRAM_CELLS and PROGRAM_FUSED.
Program *shader_program(Shader *shader, const ProgramType *type, const Pass *pass, Error *error);
