#include "gpu/program.h"

#include <string.h>

// The program whose buffers are bound.
static const Program *last;

void program_free_slots(Program *program) {
    if (last == program) last = NULL; // The next program may get the same address.
    array_free(&program->uniforms);
    array_free(&program->blocks);
    array_free(&program->samplers);
    strings_free(&program->absent_names);
}

// The first name that a kernel was given and that no kernel's source has.
static char misspelt[96];

static bool has_word(const char *text, const char *word) {
    for (const char *at = text + 1; (at = strstr(at, word)); at++)
        if (!is_word_letter(at[-1]) && !is_word_letter(at[strlen(word)])) return true;
    return false;
}

static void check_name(const Program *program, const char *name) {
    // Such names belong to GLSL that kernels share with behaviours, and are given to all alike.
    if (!program->kernel_sources || misspelt[0] || string_starts(name, "motes_")) return;
    const char *dot = strrchr(name, '.'), *member = dot ? dot + 1 : name;
    if (!has_word(program->kernel_sources->data, member))
        string_put(misspelt, sizeof misspelt, name);
}

// For a block or a sampler that the program lacks. Each name is checked only once.
static void note_absent(Program *program, const char *name) {
    if (!program->kernel_sources || strings_have(&program->absent_names, name)) return;
    strings_add(&program->absent_names, name);
    check_name(program, name);
}

bool program_check_names(Error *error) {
    if (!misspelt[0]) return true;
    fail(error, "a kernel of motes was given '%s', which its shaders do not declare", misspelt);
    return false;
}

// Remembers a uniform's new value, and returns its location. That is -1 if there is no such
// uniform, or if it has the value already.
static GLint note_value(Program *program, const char *name, const void *value, size_t size) {
    UniformSlot *found = NULL;
    // Each run gives them in much the same order, so the search goes on from the last that it
    // found.
    for (size_t left = program->uniforms.count; !found && left; left--) {
        if (++program->last_uniform >= program->uniforms.count) program->last_uniform = 0;
        UniformSlot *slot = &program->uniforms.items[program->last_uniform];
        if (slot->name == name || string_is(slot->name, name)) found = slot;
    }
    if (!found) {
        array_push(
            &program->uniforms,
            (UniformSlot){.name = name, .location = glGetUniformLocation(program->name, name)});
        found = &program->uniforms.items[program->uniforms.count - 1];
        if (found->location < 0) check_name(program, name);
    }
    if (!memcmp(found->value, value, size)) return -1;
    memcpy(found->value, value, size);
    return found->location;
}

void program_uint(Program *program, const char *name, uint32_t value) {
    GLint location = note_value(program, name, &value, sizeof value);
    if (location >= 0) glProgramUniform1ui(program->name, location, value);
}

void program_ints(Program *program, const char *name, int width, const int32_t *value) {
    PFNGLPROGRAMUNIFORM1IVPROC set[] = {glProgramUniform1iv, glProgramUniform2iv,
                                        glProgramUniform3iv};
    GLint location = note_value(program, name, value, (size_t)width * sizeof *value);
    if (location >= 0) set[width - 1](program->name, location, 1, value);
}

void program_float(Program *program, const char *name, float value) {
    program_floats(program, name, 1, &value);
}

void program_floats(Program *program, const char *name, int width, const float *value) {
    PFNGLPROGRAMUNIFORM1FVPROC set[] = {glProgramUniform1fv, glProgramUniform2fv,
                                        glProgramUniform3fv, glProgramUniform4fv};
    GLint location = note_value(program, name, value, (size_t)width * sizeof *value);
    if (location >= 0) set[width - 1](program->name, location, 1, value);
}

void program_double(Program *program, const char *name, double value) {
    GLint location = note_value(program, name, &value, sizeof value);
    GLuint words[2];
    memcpy(words, &value, sizeof words);
    if (location >= 0) glProgramUniform2uiv(program->name, location, 1, words);
}

void program_matrix(Program *program, const char *name, const float *value) {
    GLint location = note_value(program, name, value, 16 * sizeof *value);
    if (location >= 0) glProgramUniformMatrix4fv(program->name, location, 1, GL_FALSE, value);
}

static GLint most_blocks;

int program_most_blocks(void) {
    return most_blocks;
}

// Each block's binding point is its index, so a program needs only as many as it has blocks.
static void list_blocks(Program *program) {
    GLint count = 0;
    glGetProgramInterfaceiv(program->name, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
    most_blocks = MAX(most_blocks, count);
    for (GLuint index = 0; index < (GLuint)count; index++) {
        BlockSlot slot = {0};
        glGetProgramResourceName(program->name, GL_SHADER_STORAGE_BLOCK, index, sizeof slot.name,
                                 NULL, slot.name);
        glShaderStorageBlockBinding(program->name, index, index);
        array_push(&program->blocks, slot);
    }
}

static GLenum target_of(GLenum type) {
    switch (type) {
    case GL_SAMPLER_1D: return GL_TEXTURE_1D;
    case GL_SAMPLER_2D: return GL_TEXTURE_2D;
    case GL_SAMPLER_2D_ARRAY: return GL_TEXTURE_2D_ARRAY;
    case GL_SAMPLER_3D: return GL_TEXTURE_3D;
    case GL_SAMPLER_BUFFER:
    case GL_UNSIGNED_INT_SAMPLER_BUFFER: return GL_TEXTURE_BUFFER;
    default: return GL_NONE;
    }
}

// Each sampler gets a texture unit of its own. Unit 0 is left for making and filling textures.
static void list_samplers(Program *program) {
    GLint count = 0;
    glGetProgramInterfaceiv(program->name, GL_UNIFORM, GL_ACTIVE_RESOURCES, &count);
    for (GLuint index = 0; index < (GLuint)count; index++) {
        enum { TYPE, LOCATION, LENGTH, FACTS };
        const GLenum asked[FACTS] = {GL_TYPE, GL_LOCATION, GL_ARRAY_SIZE};
        GLint facts[FACTS] = {0};
        glGetProgramResourceiv(program->name, GL_UNIFORM, index, FACTS, asked, FACTS, NULL, facts);
        SamplerSlot slot = {.target = target_of((GLenum)facts[TYPE])};
        if (slot.target == GL_NONE) continue;
        glGetProgramResourceName(program->name, GL_UNIFORM, index, sizeof slot.name, NULL,
                                 slot.name);
        slot.name[strcspn(slot.name, "[")] = '\0';
        for (GLint item = 0; item < facts[LENGTH]; item++) {
            slot.unit = (GLuint)program->samplers.count + 1;
            glProgramUniform1i(program->name, facts[LOCATION] + item, (GLint)slot.unit);
            array_push(&program->samplers, slot);
        }
    }
}

static void list_slots(Program *program) {
    if (program->slots_listed) return;
    list_blocks(program);
    list_samplers(program);
    program->slots_listed = true;
}

void program_textures(Program *program, const char *sampler, const GLuint *textures, size_t count) {
    list_slots(program);
    size_t item = 0;
    array_each (slot, &program->samplers) {
        if (!string_is(slot->name, sampler)) continue;
        slot->texture = textures[item++ % count];
        slot->is_given = true;
    }
    if (!item) note_absent(program, sampler);
}

void program_texture(Program *program, const char *sampler, GLuint texture) {
    program_textures(program, sampler, &texture, 1);
}

void program_buffer_as_texture(Program *program, const char *sampler, const Buffer *buffer,
                               GLuint *view, GLenum format) {
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    buffer_view(buffer, view, format);
    program_texture(program, sampler, *view);
}

void program_buffer_range(Program *program, const char *block, const Buffer *buffer, size_t offset,
                          size_t size) {
    list_slots(program);
    array_each (slot, &program->blocks) {
        if (!string_is(slot->name, block)) continue;
        slot->waiting = buffer->name;
        slot->offset = offset;
        slot->size = size;
        return;
    }
    note_absent(program, block);
}

void program_buffer(Program *program, const char *block, const Buffer *buffer) {
    program_buffer_range(program, block, buffer, 0, 0);
}

static void bind_textures(Program *program) {
    array_each (slot, &program->samplers) {
        if (!slot->is_given && program == last) continue;
        glActiveTexture(GL_TEXTURE0 + slot->unit);
        glBindTexture(slot->target, slot->is_given ? slot->texture : 0);
        slot->is_given = false;
    }
    if (program->samplers.count) glActiveTexture(GL_TEXTURE0);
}

// A block that was given no buffer is not going to be read, but zink needs one there all the same.
static void bind_buffers(Program *program) {
    static GLuint stand_in;
    if (!stand_in) {
        glGenBuffers(1, &stand_in);
        glBindBuffer(GL_COPY_WRITE_BUFFER, stand_in);
        glBufferData(GL_COPY_WRITE_BUFFER, 256, NULL, GL_STATIC_COPY);
    }
    for (GLuint index = 0; index < program->blocks.count; index++) {
        BlockSlot *slot = &program->blocks.items[index];
        if (slot->waiting && slot->size)
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, slot->waiting,
                              (GLintptr)slot->offset, (GLsizeiptr)slot->size);
        else if (slot->waiting || program != last)
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index,
                             slot->waiting ? slot->waiting : stand_in);
        slot->waiting = 0;
    }
}

void program_use(Program *program) {
    list_slots(program);
    glUseProgram(program->name);
    bind_buffers(program);
    bind_textures(program);
    last = program;
}

void program_dispatch(Program *program, uint64_t invocations) {
    program_use(program);
    if (!invocations) return;
    uint64_t groups = DIVIDE_UP(invocations, program->group_size);
    uint64_t rows = DIVIDE_UP(groups, 65535);
    glDispatchCompute((GLuint)DIVIDE_UP(groups, rows), (GLuint)rows, 1);
    if (invocations >> 25) glFlush(); // A card whose one job takes seconds is reset.
}

void program_barrier(void) {
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

void program_run(Program *program, uint64_t invocations) {
    program_dispatch(program, invocations);
    program_barrier();
}

void program_run_indirect(Program *program, const Buffer *arguments) {
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT);
    program_use(program);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, arguments->name);
    glDispatchComputeIndirect(0);
    program_barrier();
}

void program_run_image(Program *program, uint32_t width, uint32_t height) {
    program_use(program);
    glDispatchCompute(DIVIDE_UP(width, 16), DIVIDE_UP(height, 16), 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                    GL_TEXTURE_FETCH_BARRIER_BIT);
}
