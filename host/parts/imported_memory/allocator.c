// On an H200, a shader gets about half of the card's bandwidth from a GL buffer of a gigabyte, and
// all of it from memory that CUDA has allocated. So large buffers can import theirs from CUDA.
#include "base/environment.h"
#include "gpu/buffer.h"
#include "parts/imported_memory/cuda.h"

#include <SDL_video.h>
#include <string.h>
#include <unistd.h>

// From GL_EXT_memory_object and GL_EXT_memory_object_fd, which the core's loader leaves out.
enum { DEVICE_UUID = 0x9597, OPAQUE_FILE_DESCRIPTOR = 0x9586, DEDICATED = 0x9581 };

static struct {
    void (*create)(GLsizei count, GLuint *memories);
    void (*set)(GLuint memory, GLenum name, const GLint *value);
    void (*import)(GLuint memory, GLuint64 size, GLenum handle_type, GLint file);
    void (*attach)(GLenum target, GLsizeiptr size, GLuint memory, GLuint64 offset);
    void (*destroy)(GLsizei count, const GLuint *memories);
} gl;

// It asks for the vendor first, so as not to wake a card on which motes is not running.
static bool start(void) {
    if (!strstr((const char *)glGetString(GL_VENDOR), "NVIDIA") ||
        !SDL_GL_ExtensionSupported("GL_EXT_memory_object_fd"))
        return false;
    void (*get_bytes)(GLenum name, GLuint index, GLubyte * out) =
        SDL_GL_GetProcAddress("glGetUnsignedBytei_vEXT");
    gl.create = SDL_GL_GetProcAddress("glCreateMemoryObjectsEXT");
    gl.set = SDL_GL_GetProcAddress("glMemoryObjectParameterivEXT");
    gl.import = SDL_GL_GetProcAddress("glImportMemoryFdEXT");
    gl.attach = SDL_GL_GetProcAddress("glBufferStorageMemEXT");
    gl.destroy = SDL_GL_GetProcAddress("glDeleteMemoryObjectsEXT");
    GLubyte uuid[CUDA_UUID_BYTES] = {0};
    get_bytes(DEVICE_UUID, 0, uuid);
    return cuda_open(uuid);
}

static void release(GLuint memory) {
    glFinish(); // Work that is queued may still use it.
    gl.destroy(1, &memory);
}

// MOTES_IMPORT_MEMORY is the size from which buffers are imported. Smaller ones are fast as they
// are, and starting CUDA takes a tenth of a second.
static bool wants(size_t size) {
    static bool has_tried, works;
    if ((double)size < environment_number("MOTES_IMPORT_MEMORY", 256 << 20)) return false;
    if (!has_tried) works = start();
    has_tried = true;
    return works;
}

static GLuint attach(size_t size) {
    size_t paged = DIVIDE_UP(size, CUDA_PAGE_BYTES) * CUDA_PAGE_BYTES;
    int file = cuda_allocate(paged);
    if (file < 0) return 0;

    gpu_error_count(); // So that any error below is the import's.
    GLuint memory = 0;
    gl.create(1, &memory);
    // Without this the import succeeds, but shaders may then get wrong values.
    gl.set(memory, DEDICATED, &(GLint){GL_TRUE});
    gl.import(memory, paged, OPAQUE_FILE_DESCRIPTOR, file);
    // GL takes the file only if the import works.
    bool is_imported = glGetError() == GL_NO_ERROR;
    if (is_imported)
        gl.attach(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, memory, 0);
    else
        close(file);
    if (is_imported && glGetError() == GL_NO_ERROR) return memory;
    release(memory);
    return 0;
}

const Allocator imported_memory_allocator = {wants, attach, release};
