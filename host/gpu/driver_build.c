#include "gpu/driver_build.h"

#include "lib/clock.h"

#include <string.h>

static GLuint attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    return shader;
}

static bool is_linked(GLuint name) {
    GLint linked = GL_FALSE;
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    return linked;
}

static bool is_complete(GLuint name) {
    GLint done = GL_TRUE;
    glGetProgramiv(name, GL_COMPLETION_STATUS_ARB, &done);
    return done;
}

// The zink of Mesa 22, which has this vendor, corrupts its memory if two of its threads compile at
// once.
static void wait_on_old_zink(GLuint name) {
    if (!string_is((const char *)glGetString(GL_VENDOR), "Collabora Ltd")) return;
    while (!is_complete(name)) clock_sleep(1e-4);
}

void driver_build_start(Program *program, const char *source, const char *fragment) {
    program->name = glCreateProgram();
    program->shaders[0] =
        attach(program->name, fragment ? GL_VERTEX_SHADER : GL_COMPUTE_SHADER, source);
    if (fragment) program->shaders[1] = attach(program->name, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program->name);
    wait_on_old_zink(program->name);
}

bool driver_build_load(Program *program, GLenum format, const Text *binary) {
    if (!binary->length) return false;
    GLuint name = glCreateProgram();
    glProgramBinary(name, format, binary->data, (GLsizei)binary->length);
    if (!is_linked(name)) {
        glDeleteProgram(name);
        return false;
    }
    wait_on_old_zink(name);
    program->name = name;
    return true;
}

GLenum driver_build_save(const Program *program, Text *binary) {
    GLint size = 0;
    GLenum format = 0;
    glGetProgramiv(program->name, GL_PROGRAM_BINARY_LENGTH, &size);
    char *bytes = memory_new((size_t)size + 1);
    if (size) glGetProgramBinary(program->name, size, &size, &format, bytes);
    text_add_bytes(binary, bytes, (size_t)size);
    free(bytes);
    return format;
}

bool driver_build_is_done(const Program *program) {
    return !GLAD_GL_ARB_parallel_shader_compile || is_complete(program->name);
}

// NVIDIA's compiler moves a variable to local memory, `lmem`, if an index into it varies. It
// declares that memory with 32-bit components, so a double comes back from it rounded to a float.
// The driver's binary holds the assembly as text, in which such a read is like `MOV.F64 D0.x,
// lmem0[R0.x].x;`.
static bool rounds_doubles(const Program *program) {
    Text binary = {0};
    driver_build_save(program, &binary);
    static const char start[] = "!!NVcp";
    char *rest = binary.length ? memmem(binary.data, binary.length, start, strlen(start)) : NULL;
    bool found = false;
    if (rest && !strstr(rest, "LONG TEMP lmem"))
        for (const char *line; !found && (line = strsep(&rest, "\n"));)
            found = string_starts(line, "MOV.F64") && strstr(line, ", lmem");
    text_free(&binary);
    return found;
}

void driver_build_finish(Program *program) {
    if (is_linked(program->name)) {
        if (program->has_doubles && rounds_doubles(program))
            program->failure = string_copy(
                "NVIDIA's driver would round a double to a float here, as it does to any in an "
                "array "
                "whose index varies, or in a struct with such an array; use constant indices, "
                "index a "
                "copy of the struct's array, or keep the doubles as uvec2 with unpackDouble2x32");
        GLint size[3] = {0};
        if (!program->has_fragment) glGetProgramiv(program->name, GL_COMPUTE_WORK_GROUP_SIZE, size);
        program->group_size = (uint32_t)(size[0] * size[1] * size[2]);
        return;
    }
    char log[16384] = "";
    for (int i = 0; i < 2 && program->shaders[i] && !log[0]; i++) {
        GLint compiled = GL_FALSE;
        glGetShaderiv(program->shaders[i], GL_COMPILE_STATUS, &compiled);
        if (!compiled) glGetShaderInfoLog(program->shaders[i], sizeof log, NULL, log);
        program->fragment_failed = i == 1;
    }
    if (!log[0]) glGetProgramInfoLog(program->name, sizeof log, NULL, log);
    program->failure = string_copy(log);
}

void driver_build_free(Program *program) {
    glUseProgram(0);
    glDeleteProgram(program->name);
    for (int i = 0; i < 2; i++) glDeleteShader(program->shaders[i]);
    free(program->failure);
}
