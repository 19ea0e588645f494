// A behaviour's GLSL, and the programs that are made from it: one for each way that it is run.
#pragma once

#include "behaviour/prelude.h"
#include "behaviour/wrapper.h"
#include "glsl/rewrite.h"
#include "gpu/program.h"

// How many textures each thing that the neighbour search makes is read from. All are 0 while the
// copy of the particles fits in a storage block; the sieve then has one.
typedef struct {
    uint32_t copy, sieve, slots;
} Pieces;

// With more pieces of the copy, a program would have too many textures.
enum { MOST_COPY_PIECES = 20 };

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
    Program *program; // Null until it is started.
    Listing listing;  // Until it has been compiled.
    Error *failure;   // Remembered, so that it is not compiled for every frame.
    bool used;        // shader_program has given it out.
} Variant;

typedef struct Shader {
    int references;
    uint64_t serial; // A later shader has a higher one.
    const Gpu *gpu;
    bool guard;
    const ProgramType *drawing; // The way of drawing that was wanted when it was read.
    Pieces pieces;
    bool is_edit; // The shader was compiled to replace one that was running.
    Source source;
    Prelude *prelude;
    Outline outline;
    Rewrite rewrite;
    Error warnings; // Likely mistakes in code that is valid.
    ARRAY(Variant) variants;
    bool *is_held; // For each of the outline's symbols: whether some variant has it.
} Shader;

// Compiles the programs that features need for a picture, besides the one that draws particles.
bool shader_compile_extras(Shader *shader, Error *error);

// Reads a shader and starts compiling. `text` is as for source_preprocess.
Shader *shader_start(const char *path, const char *text, const ShaderOptions *options, Watch *watch,
                     Error *error);
// Also starts the programs for spawning and drawing that will be needed as soon as it replaces the
// running one. With `stages`, dots are to be staged.
void shader_prepare_to_replace(Shader *shader, const Shader *running, bool stages);
// Starts the programs for spawning, and for drawing in that way.
void shader_start_first_frame(Shader *shader, const ProgramType *drawing);
// The type's `quicker` one if that can spare an edit the compiling of `type`, and otherwise `type`.
const ProgramType *shader_quickest_drawing(Shader *shader, const ProgramType *type);
// Whether all that has been started is compiled. It waits up to `seconds` for each program.
bool shader_wait(const Shader *shader, double seconds);
bool shader_finish(Shader *shader, Error *error);
Shader *shader_share(Shader *shader);
void shader_release(Shader *shader);

// If the pieces differ, programs that read other particles are compiled again when next needed.
void shader_set_pieces(Shader *shader, Pieces pieces);
// Starts compiling a program, if need be, and says whether it is done.
bool shader_program_ready(Shader *shader, const ProgramType *type, const Pass *pass);
// Waits for a program. `pass` is null for a type that runs none.
Program *shader_program(Shader *shader, const ProgramType *type, const Pass *pass, Error *error);
