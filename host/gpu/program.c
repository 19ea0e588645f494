#include "gpu/program.h"

#include <string.h>

static GLuint attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    return shader;
}

Program *program_start(const char *source, const char *fragment) {
    Program *program = memory_new(sizeof *program);
    program->name = glCreateProgram();
    program->shaders[0] =
        attach(program->name, fragment ? GL_VERTEX_SHADER : GL_COMPUTE_SHADER, source);
    if (fragment) program->shaders[1] = attach(program->name, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program->name);
    return program;
}

bool program_ready(const Program *program) {
    GLint ready = GL_TRUE;
    if (GLAD_GL_ARB_parallel_shader_compile)
        glGetProgramiv(program->name, GL_COMPLETION_STATUS_ARB, &ready);
    return ready;
}

bool program_finish(Program *program, Text *log) {
    GLint ok = GL_FALSE;
    glGetProgramiv(program->name, GL_LINK_STATUS, &ok);
    if (ok && !program->shaders[1]) {
        GLint size[3];
        glGetProgramiv(program->name, GL_COMPUTE_WORK_GROUP_SIZE, size);
        program->group_size = (uint32_t)(size[0] * size[1] * size[2]);
    }
    if (ok) return true;

    char text[16384] = "";
    for (int i = 0; i < 2 && program->shaders[i] && !text[0]; i++) {
        glGetShaderiv(program->shaders[i], GL_COMPILE_STATUS, &ok);
        if (!ok) glGetShaderInfoLog(program->shaders[i], sizeof text, NULL, text);
    }
    if (!text[0]) glGetProgramInfoLog(program->name, sizeof text, NULL, text);
    text_add(log, text);
    return false;
}

void program_destroy(Program *program) {
    if (!program) return;
    glUseProgram(0);
    glDeleteProgram(program->name);
    for (int i = 0; i < 2; i++) glDeleteShader(program->shaders[i]);
    array_free(&program->uniforms);
    free(program);
}

// Returns the location, or -1 if there is no such uniform or it has that value already.
static GLint change(Program *program, const char *name, const void *value, size_t size) {
    UniformSlot *found = NULL;
    array_each (slot, &program->uniforms)
        if (slot->name == name) found = slot;
    // Equal literals need not be one object.
    for (size_t i = 0; !found && i < program->uniforms.count; i++)
        if (string_is(program->uniforms.items[i].name, name)) found = &program->uniforms.items[i];
    if (!found) {
        array_push(
            &program->uniforms,
            (UniformSlot){.name = name, .location = glGetUniformLocation(program->name, name)});
        found = &program->uniforms.items[program->uniforms.count - 1];
    }
    if (!memcmp(found->value, value, size)) return -1;
    memcpy(found->value, value, size);
    return found->location;
}

void program_uint(Program *program, const char *name, uint32_t value) {
    GLint location = change(program, name, &value, sizeof value);
    if (location >= 0) glProgramUniform1ui(program->name, location, value);
}

void program_ints(Program *program, const char *name, int width, const int32_t *value) {
    PFNGLPROGRAMUNIFORM1IVPROC set[] = {glProgramUniform1iv, glProgramUniform2iv,
                                        glProgramUniform3iv};
    GLint location = change(program, name, value, (size_t)width * sizeof *value);
    if (location >= 0) set[width - 1](program->name, location, 1, value);
}

void program_float(Program *program, const char *name, float value) {
    program_floats(program, name, 1, &value);
}

void program_floats(Program *program, const char *name, int width, const float *value) {
    PFNGLPROGRAMUNIFORM1FVPROC set[] = {glProgramUniform1fv, glProgramUniform2fv,
                                        glProgramUniform3fv, glProgramUniform4fv};
    GLint location = change(program, name, value, (size_t)width * sizeof *value);
    if (location >= 0) set[width - 1](program->name, location, 1, value);
}

void program_double(Program *program, const char *name, double value) {
    GLint location = change(program, name, &value, sizeof value);
    if (location >= 0) glProgramUniform1d(program->name, location, value);
}

void program_matrix(Program *program, const char *name, const float *value) {
    GLint location = change(program, name, value, 16 * sizeof *value);
    if (location >= 0) glProgramUniformMatrix4fv(program->name, location, 1, GL_FALSE, value);
}

void program_run(const Program *program, uint64_t invocations) {
    if (!invocations) return;
    uint64_t groups = DIVIDE_UP(invocations, program->group_size);
    uint64_t rows = DIVIDE_UP(groups, 65535);
    glUseProgram(program->name);
    glDispatchCompute((GLuint)DIVIDE_UP(groups, rows), (GLuint)rows, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

void program_run_image(const Program *program, uint32_t width, uint32_t height) {
    glUseProgram(program->name);
    glDispatchCompute(DIVIDE_UP(width, 16), DIVIDE_UP(height, 16), 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                    GL_TEXTURE_FETCH_BARRIER_BIT);
}
