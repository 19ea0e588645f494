// Blocks of main memory that the GPU can copy to and from, so that rows pass between the two with
// one copy by the processor, and with no wait on the way to the GPU.
#pragma once

#include "gpu/buffer.h"

enum { STAGING_MOST_BYTES = 4 << 20 };

typedef struct Staging {
    Buffer buffer;
    char *bytes;  // Stays mapped.
    GLsync fence; // Follows the last copy, or is null.
} Staging;

// The blocks that are not in use, oldest first. Zeroed, it is empty.
typedef ARRAY(Staging *) StagingPool;

// A block of at least `size` bytes, up to STAGING_MOST_BYTES, that the GPU has finished with. Null
// on failure.
Staging *staging_take(StagingPool *pool, size_t size, Error *error);
// The GPU may still be copying from the block.
void staging_return(StagingPool *pool, Staging *block);
void staging_free_pool(StagingPool *pool);

// Each queues a copy between the start of a buffer and a block.
void staging_upload(Staging *block, size_t offset, size_t size, const Buffer *to);
void staging_download(Staging *block, size_t size, const Buffer *from);
// Waits until the block's last copy is done.
void staging_wait(Staging *block);
