#include "gpu/long_buffer.h"

// Windows start on a multiple of ALIGNED_ROWS, which suits every driver's rule for offsets.
enum { TEXEL = 16, ALIGNED_ROWS = 256 };
// For a reader that takes several texels at a time, and ignores those beyond the end.
enum { SPARE_TEXELS = 3 };

uint32_t long_buffer_window_rows(const Gpu *gpu, size_t row_bytes) {
    size_t rows = MIN(gpu->block_limit, gpu->texture_buffer_limit) / row_bytes;
    return (uint32_t)MAX(rows / ALIGNED_ROWS * ALIGNED_ROWS, 1);
}

LongBuffer long_buffer_describe(const Gpu *gpu, uint32_t rows, size_t row_bytes,
                                uint32_t window_rows) {
    size_t windows = gpu->texture_buffer_limit / row_bytes / window_rows;
    return (LongBuffer){rows, row_bytes, window_rows, (uint32_t)windows * window_rows};
}

uint32_t long_buffer_windows(const LongBuffer *buffer) {
    return buffer->rows ? (buffer->rows - 1) / buffer->window_rows + 1 : 0;
}

uint32_t long_buffer_pieces(const LongBuffer *buffer) {
    return buffer->rows ? (buffer->rows - 1) / buffer->piece_rows + 1 : 0;
}

bool long_buffer_allocate(LongBuffer *buffer, Error *error) {
    for (uint32_t i = 0; i < long_buffer_pieces(buffer); i++) {
        size_t rows = MIN(buffer->piece_rows, buffer->rows - i * buffer->piece_rows);
        Buffer piece = {0};
        GLuint texture = 0;
        size_t texels = DIVIDE_UP(rows * buffer->row_bytes, TEXEL);
        if (rows < buffer->piece_rows) texels += SPARE_TEXELS;
        if (!buffer_resize(&piece, texels * TEXEL, error)) return false;
        buffer_view(&piece, &texture, GL_RGBA32UI);
        array_push(&buffer->pieces, piece);
        array_push(&buffer->textures, texture);
    }
    return true;
}

void long_buffer_free(LongBuffer *buffer) {
    glDeleteTextures((GLsizei)buffer->textures.count, buffer->textures.items);
    array_each (piece, &buffer->pieces) buffer_destroy(piece);
    array_free(&buffer->pieces);
    array_free(&buffer->textures);
}

uint32_t long_buffer_bind_window(const LongBuffer *buffer, uint32_t window, Program *program,
                                 const char *block) {
    if (window >= long_buffer_windows(buffer)) return 0;
    uint32_t first = window * buffer->window_rows;
    const Buffer *piece = &buffer->pieces.items[first / buffer->piece_rows];
    size_t offset = first % buffer->piece_rows * buffer->row_bytes;
    program_buffer_range(program, block, piece, offset,
                         MIN(buffer->window_rows * buffer->row_bytes, piece->size - offset));
    return MIN(buffer->window_rows, buffer->rows - first);
}

void long_buffer_bind_pieces(const LongBuffer *buffer, Program *program, const char *sampler,
                             const char *length) {
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    program_textures(program, sampler, buffer->textures.items, buffer->textures.count);
    program_uint(program, length, (uint32_t)(buffer->piece_rows * buffer->row_bytes / TEXEL));
}
