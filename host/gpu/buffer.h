// GPU buffers, and reading them back without stalling.
#pragma once

#include "gpu/context.h"

// Zeroed, it is no buffer.
typedef struct {
    GLuint name;
    size_t size;
    const struct Allocator *allocator; // Null if the memory is GL's own,
    GLuint memory;                     // and otherwise what that gave.
} Buffer;

// A part's source of memory for the buffers of buffer_resize, which are never mapped.
typedef struct Allocator {
    bool (*wants)(size_t size);
    // Gives storage to the new buffer at GL_COPY_WRITE_BUFFER, and returns a name for that memory.
    // Or it returns 0, and leaves no GL error.
    GLuint (*attach)(size_t size);
    void (*release)(GLuint memory);
} Allocator;

// Whether to ask the parts' allocators for memory. At first, none is asked.
void buffer_use_allocators(bool use);

// Replaces the buffer unless it already has that size. New contents are undefined.
bool buffer_resize(Buffer *buffer, size_t size, Error *error);
// The same, for the few megabytes that every GPU has.
void buffer_resize_small(Buffer *buffer, size_t size);
void buffer_destroy(Buffer *buffer);
// Makes a texture show the buffer. Creates the texture if that is 0, for the caller to delete.
void buffer_view(const Buffer *buffer, GLuint *texture, GLenum format);
void buffer_write(const Buffer *buffer, size_t offset, size_t size, const void *bytes);
// Waits its turn behind the shaders that have been queued.
void buffer_copy(const Buffer *to, size_t to_offset, GLuint from, size_t from_offset, size_t size);
// The bytes in all buffers.
size_t buffer_total(void);

// A copy on its way to the CPU. Reading a working buffer directly would make the driver move it to
// slower memory. Zeroed, it is idle.
typedef struct {
    Buffer staging;
    GLsync fence; // Set from the start until the end.
    size_t size;
} Readback;

void readback_start(Readback *readback, const Buffer *from, size_t size);
void readback_start_texture(Readback *readback, GLuint texture, GLenum type, size_t size);
// Whether a started copy has arrived.
bool readback_ready(const Readback *readback);
// Waits for the bytes, which are valid until readback_end.
const void *readback_wait(Readback *readback);
void readback_end(Readback *readback);
void readback_destroy(Readback *readback);
// A reset of the card loses everything on it. Rather than let anything be read after that,
// readback_wait calls this handler, which must not return. With none, it aborts.
void readback_on_loss(void (*handler)(void *context), void *context);
// Does the same if the card has been reset, for code that waits for it but reads nothing.
void readback_check_loss(void);
// All three steps at once.
void readback_now(Readback *readback, const Buffer *from, size_t size, void *out);
