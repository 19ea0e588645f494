// Makes a finished picture of a canvas: bloom, the tone curve, markers and the background.
#pragma once

#include "base/pixels.h"
#include "gpu/context.h"

// A finished picture on the GPU, with its top row first. It is valid until the next is drawn.
typedef struct {
    GLuint texture; // 0 if there is no picture.
    uint32_t width, height;
    ImageFormat format;
    GLuint framebuffer; // For reading the texture.
} DrawnPicture;

// Copies some of its rows.
void drawn_picture_read(const DrawnPicture *picture, uint32_t first, uint32_t rows, uint8_t *out);
// Stretches it over a window of that size. With no picture, the window is left as it is.
void drawn_picture_present(const DrawnPicture *picture, int width, int height);
