// For buffers whose need changes a little from one picture to the next.
#pragma once

#include "gpu/buffer.h"

// Makes a buffer hold `size` bytes. It grows by a quarter more than that, but not past `most`.
static inline bool make_room(Buffer *buffer, size_t size, size_t most, Error *error) {
    return buffer->size >= size || buffer_resize(buffer, MIN(size + size / 4, most), error);
}
