// A GL program. compiler.c makes one, and program.c gives it uniforms and buffers and runs it.
#pragma once

#include "gpu/buffer.h"

typedef struct {
    const char *name;
    GLint location;
    unsigned char value[64]; // What it was last given. Uniforms start as zero too.
} UniformSlot;

typedef struct {
    char name[96];
    GLuint waiting;      // The buffer to bind at the next run, or 0.
    size_t offset, size; // Which of its bytes. A size of 0 is all.
} BlockSlot;

typedef struct {
    char name[96];
    GLenum target;
    GLuint unit;
    bool is_given; // It has a texture to bind at the next run.
    GLuint texture;
} SamplerSlot;

typedef struct {
    GLuint name, shaders[2];
    uint64_t hash;    // Of its source.
    uint32_t sharers; // Besides the one who started it.
    bool has_fragment;
    bool has_doubles;        // Its source defines MOTES_DOUBLES.
    bool outlasts_interrupt; // It was started after Ctrl-C, so the ending needs it.
    char *failure;           // The log, once it is known that it did not compile.
    bool fragment_failed;    // The log is about the fragment shader.
    uint64_t cache_key;      // A hash of its sources and of the driver's name.
    bool from_cache;
    uint32_t group_size;
    ARRAY(UniformSlot) uniforms;
    size_t last_uniform; // The index of the one that was last looked up.
    ARRAY(BlockSlot) blocks;
    ARRAY(SamplerSlot) samplers; // An array of them has a slot for each item.
    bool slots_listed;
    // For a kernel: the text of all kernels, borrowed. The compiler may drop a uniform, but to give
    // a kernel a name that is nowhere in this text is a mistake.
    const Text *kernel_sources;
    Strings absent_names;
    uint64_t values_version; // The version of the behaviour's parameters that it was last given.
} Program;

// A compute shader with a behaviour's code, which may take the compiler any time.
Program *program_start(const char *source);
// One of the host's own, which needs no worker. With a `fragment`, `source` is a vertex shader.
Program *program_start_here(const char *source, const char *fragment);
// Whether program_finish would return at once.
bool program_ready(const Program *program);
// The same, after waiting up to `seconds` for that.
bool program_wait(const Program *program, double seconds);
// Waits for it, unless motes is interrupted meanwhile. On failure, appends the driver's log.
bool program_finish(Program *program, Text *log);
// A finished program that is kept can be found by its source, while it is in use and for a while
// after. So an edit or a switch starts only those that are new. Null if there is none.
void program_keep(Program *program);
Program *program_find_kept(const char *source);
// Each who starts or finds a program destroys it. That cancels a compile which is still going on.
void program_destroy(Program *program);
// The part of program_destroy that forgets its uniforms and blocks.
void program_free_slots(Program *program);

// Each `name` must be a string literal. A uniform that the program lacks is ignored.
void program_uint(Program *program, const char *name, uint32_t value);
void program_ints(Program *program, const char *name, int width, const int32_t *value);
void program_float(Program *program, const char *name, float value);
void program_floats(Program *program, const char *name, int width, const float *value);
// The uniform is a uvec2 that takes the bits, since some GPUs are slow to compile doubles.
void program_double(Program *program, const char *name, double value);
void program_matrix(Program *program, const char *name, const float *value);

// Gives the storage block of that name a buffer, from the program's next run until another program
// runs. Shaders number no bindings. A block that the program lacks is ignored.
void program_buffer(Program *program, const char *block, const Buffer *buffer);
void program_buffer_range(Program *program, const char *block, const Buffer *buffer, size_t offset,
                          size_t size);

// The same for a sampler, whose name need not be a literal. Shaders number no texture units.
void program_texture(Program *program, const char *sampler, GLuint texture);
// For an array of samplers. If it is longer than `count`, the textures repeat.
void program_textures(Program *program, const char *sampler, const GLuint *textures, size_t count);
// Lets a `samplerBuffer` read a buffer, after a barrier. Makes `*view` if that is 0, for the caller
// to delete.
void program_buffer_as_texture(Program *program, const char *sampler, const Buffer *buffer,
                               GLuint *view, GLenum format);
// Makes the program current, with its buffers and textures. The functions that run one do this.
void program_use(Program *program);

// Fails if a kernel has been given a uniform, a block or a sampler by an unknown name.
bool program_check_names(Error *error);

// The most storage blocks that any program has had. Some drivers allow only 8.
int program_most_blocks(void);

// Runs whole work groups. They come as a rectangle, since one axis may hold only 65,535, so a few
// more than asked may run. Later shaders see the writes only after program_barrier.
void program_dispatch(Program *program, uint64_t invocations);
void program_barrier(void);
// Each of these is a dispatch and then a barrier.
void program_run(Program *program, uint64_t invocations);
// `arguments` starts with the number of work groups on each axis.
void program_run_indirect(Program *program, const Buffer *arguments);
// For work groups of 16 by 16.
void program_run_image(Program *program, uint32_t width, uint32_t height);
