#include "gpu/buffer.h"

#include "base/parts.h"
#include "lib/number.h"
#include "lib/parallel.h"

static size_t total;

static bool uses_allocators;

void buffer_use_allocators(bool use) {
    uses_allocators = use;
}

static void begin(Buffer *buffer, size_t size) {
    buffer_destroy(buffer);
    glGenBuffers(1, &buffer->name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    buffer->size = size;
    total += size;
}

static void allocate(Buffer *buffer, size_t size, GLenum usage) {
    begin(buffer, size);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, usage);
}

static bool allocate_by_part(Buffer *buffer, size_t size) {
    for (const Allocator *const *each = allocator_list; uses_allocators && size && *each; each++) {
        if (!(*each)->wants(size)) continue;
        begin(buffer, size);
        buffer->memory = (*each)->attach(size);
        if (!buffer->memory) continue;
        buffer->allocator = *each;
        return true;
    }
    return false;
}

void buffer_resize_small(Buffer *buffer, size_t size) {
    if (buffer->size != size) allocate(buffer, size, GL_STATIC_COPY);
}

bool buffer_resize(Buffer *buffer, size_t size, Error *error) {
    if (buffer->size == size) return true;
    if (!allocate_by_part(buffer, size)) allocate(buffer, size, GL_STATIC_COPY);
    if (!gpu_out_of_memory()) return true;
    buffer_destroy(buffer);
    return fail(error,
                "the GPU has no memory for another %s; use fewer particles or a smaller picture",
                number_bytes((double)size).text);
}

void buffer_destroy(Buffer *buffer) {
    if (buffer->name) glDeleteBuffers(1, &buffer->name);
    if (buffer->allocator) buffer->allocator->release(buffer->memory);
    total -= buffer->size;
    *buffer = (Buffer){0};
}

// The bytes go by way of a buffer of their own, because NVIDIA's glBufferSubData can overtake a
// dispatch that has yet to read the old ones, whatever the barriers. A copy waits its turn.
void buffer_write(const Buffer *buffer, size_t offset, size_t size, const void *bytes) {
    static GLuint staging;
    if (!staging) glGenBuffers(1, &staging);
    glBindBuffer(GL_COPY_READ_BUFFER, staging);
    glBufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
    buffer_copy(buffer, offset, staging, 0, size);
}

void buffer_copy(const Buffer *to, size_t to_offset, GLuint from, size_t from_offset, size_t size) {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_COPY_READ_BUFFER, from);
    glBindBuffer(GL_COPY_WRITE_BUFFER, to->name);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from_offset,
                        (GLintptr)to_offset, (GLsizeiptr)size);
}

size_t buffer_total(void) {
    return total;
}

static void prepare(Readback *readback, size_t size) {
    if (readback->fence) glDeleteSync(readback->fence);
    // GL cannot map an empty range, so even a copy of nothing has a byte to map.
    if (readback->staging.size < MAX(size, 1))
        allocate(&readback->staging, MAX(size, 1), GL_STREAM_READ);
    readback->size = size;
}

static void send(Readback *readback) {
    readback->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

void readback_start(Readback *readback, const Buffer *from, size_t size) {
    prepare(readback, size);
    if (size) buffer_copy(&readback->staging, 0, from->name, 0, size);
    send(readback);
}

void readback_start_texture(Readback *readback, GLuint texture, GLenum type, size_t size) {
    prepare(readback, size);
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->staging.name);
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, type, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    send(readback);
}

bool readback_ready(const Readback *readback) {
    return readback->fence && glClientWaitSync(readback->fence, 0, 0) != GL_TIMEOUT_EXPIRED;
}

static void (*loss_handler)(void *context);
static void *loss_context;

void readback_on_loss(void (*handler)(void *context), void *context) {
    loss_handler = handler;
    loss_context = context;
}

static _Noreturn void report_loss(void) {
    if (loss_handler) loss_handler(loss_context);
    abort();
}

void readback_check_loss(void) {
    if (gpu_was_reset()) report_loss();
}

const void *readback_wait(Readback *readback) {
    glBindBuffer(GL_COPY_READ_BUFFER, readback->staging.name);
    const void *bytes = glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)MAX(readback->size, 1),
                                         GL_MAP_READ_BIT);
    if (!bytes || gpu_was_reset()) report_loss();
    return bytes;
}

void readback_end(Readback *readback) {
    glBindBuffer(GL_COPY_READ_BUFFER, readback->staging.name);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
    glDeleteSync(readback->fence);
    readback->fence = NULL;
}

void readback_destroy(Readback *readback) {
    if (readback->fence) glDeleteSync(readback->fence);
    buffer_destroy(&readback->staging);
    *readback = (Readback){0};
}

void readback_now(Readback *readback, const Buffer *from, size_t size, void *out) {
    readback_start(readback, from, size);
    parallel_copy(out, readback_wait(readback), size);
    readback_end(readback);
}

void buffer_view(const Buffer *buffer, GLuint *texture, GLenum format) {
    if (!*texture) glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_BUFFER, *texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer->name);
    glBindTexture(GL_TEXTURE_BUFFER, 0);
}
