#include "gpu/staging.h"

#include "gpu/context.h"

// With this many blocks idle, a hook is that far ahead of the GPU, and waits for the oldest.
enum { MOST_IDLE = 48, LEAST_BYTES = 64 << 10 };

static void destroy(Staging *block) {
    if (block->fence) glDeleteSync(block->fence);
    glDeleteBuffers(1, &block->buffer.name);
    free(block);
}

static Staging *create(size_t size, Error *error) {
    if (!GLAD_GL_ARB_buffer_storage) {
        fail(error, "this OpenGL driver lacks GL_ARB_buffer_storage");
        return NULL;
    }
    const GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    Staging *block = memory_new(sizeof *block);
    block->buffer.size = size;
    glGenBuffers(1, &block->buffer.name);
    glBindBuffer(GL_COPY_READ_BUFFER, block->buffer.name);
    glBufferStorage(GL_COPY_READ_BUFFER, (GLsizeiptr)size, NULL, access | GL_CLIENT_STORAGE_BIT);
    block->bytes = glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size, access);
    if (block->bytes) return block;
    gpu_out_of_memory();
    destroy(block);
    fail(error, "there is no memory left through which to reach the GPU");
    return NULL;
}

static bool is_busy(const Staging *block) {
    return block->fence && glClientWaitSync(block->fence, 0, 0) == GL_TIMEOUT_EXPIRED;
}

Staging *staging_take(StagingPool *pool, size_t size, Error *error) {
    size_t rounded = LEAST_BYTES;
    while (rounded < size) rounded *= 2;
    array_each (item, pool) {
        Staging *block = *item;
        if (block->buffer.size != rounded) continue;
        if (pool->count < MOST_IDLE && is_busy(block)) break;
        array_remove(pool, item);
        staging_wait(block);
        return block;
    }
    return create(rounded, error);
}

void staging_return(StagingPool *pool, Staging *block) {
    array_push(pool, block);
    if (pool->count <= MOST_IDLE) return;
    destroy(pool->items[0]);
    array_remove(pool, pool->items);
}

void staging_free_pool(StagingPool *pool) {
    array_each (block, pool) destroy(*block);
    array_free(pool);
}

static void copy(Staging *block, const Buffer *to, const Buffer *from, size_t offset, size_t size) {
    buffer_copy(to, 0, from->name, offset, size);
    if (block->fence) glDeleteSync(block->fence);
    block->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

void staging_upload(Staging *block, size_t offset, size_t size, const Buffer *to) {
    copy(block, to, &block->buffer, offset, size);
}

void staging_download(Staging *block, size_t size, const Buffer *from) {
    copy(block, &block->buffer, from, 0, size);
    glFlush();
}

void staging_wait(Staging *block) {
    if (!block->fence) return;
    while (glClientWaitSync(block->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 1000000000) ==
           GL_TIMEOUT_EXPIRED)
        readback_check_loss();
    readback_check_loss();
    glDeleteSync(block->fence);
    block->fence = NULL;
}
