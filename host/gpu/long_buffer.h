// An array on the GPU that may be larger than a storage block. Shaders write it one window at a
// time, and read any of it as textures: see shaders/behaviour/long_buffer.glsl.
#pragma once

#include "gpu/program.h"

typedef struct {
    uint32_t rows;
    size_t row_bytes;
    uint32_t window_rows; // A window fits in a storage block.
    uint32_t piece_rows;  // A piece is a whole number of windows, and fits in a texture.
    ARRAY(Buffer) pieces; // None until it is allocated.
    ARRAY(GLuint) textures;
} LongBuffer;

// The most rows of that size that a window can have.
uint32_t long_buffer_window_rows(const Gpu *gpu, size_t row_bytes);
// It takes no GPU memory yet.
LongBuffer long_buffer_describe(const Gpu *gpu, uint32_t rows, size_t row_bytes,
                                uint32_t window_rows);
// The contents are undefined.
bool long_buffer_allocate(LongBuffer *buffer, Error *error);
void long_buffer_free(LongBuffer *buffer);

uint32_t long_buffer_windows(const LongBuffer *buffer);
uint32_t long_buffer_pieces(const LongBuffer *buffer);
// As program_buffer. Returns how many rows the window has, which is 0 if it is beyond the end.
uint32_t long_buffer_bind_window(const LongBuffer *buffer, uint32_t window, Program *program,
                                 const char *block);
// Lets a program read it, through the samplers and the uniform that MOTES_LONG_BUFFER declares.
void long_buffer_bind_pieces(const LongBuffer *buffer, Program *program, const char *sampler,
                             const char *length);
