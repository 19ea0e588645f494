// A GL program: compiled in the background where the driver can, then given uniforms and run.
#pragma once

#include "gpu/context.h"

typedef struct {
    const char *name;
    GLint location;
    unsigned char value[64]; // What it was last given. Uniforms start as zero too.
} UniformSlot;

typedef struct {
    GLuint name, shaders[2];
    uint32_t group_size;
    ARRAY(UniformSlot) uniforms;
    uint64_t values_version; // For its user: which parameter values it holds.
} Program;

// With a `fragment` source, `source` is a vertex shader. Without, it is a compute shader.
Program *program_start(const char *source, const char *fragment);
// Whether program_finish would return at once.
bool program_ready(const Program *program);
// On failure, appends the driver's log.
bool program_finish(Program *program, Text *log);
void program_destroy(Program *program);

// Each `name` must be a string literal. A uniform that the program lacks is ignored.
void program_uint(Program *program, const char *name, uint32_t value);
void program_ints(Program *program, const char *name, int width, const int32_t *value);
void program_float(Program *program, const char *name, float value);
void program_floats(Program *program, const char *name, int width, const float *value);
void program_double(Program *program, const char *name, double value);
void program_matrix(Program *program, const char *name, const float *value);

// Each runs whole work groups, and makes their writes visible to later shaders. Groups come as a
// rectangle, since one axis may hold only 65,535, so a few more than asked may run.
void program_run(const Program *program, uint64_t invocations);
// For work groups of 16 by 16.
void program_run_image(const Program *program, uint32_t width, uint32_t height);
