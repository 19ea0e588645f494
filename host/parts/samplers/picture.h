// Reads a picture or a video, in whichever format it has, as pixels that are ready for a texture. A
// still picture is a video whose frame never changes.
#pragma once

#include "lib/error.h"

#include <stdint.h>

// A picture whose Pixels would take more bytes than this is refused.
enum { PICTURE_BYTE_LIMIT = 1 << 30 };

typedef enum {
    PICTURE_COLOR, // To be sampled as linear light. Clear pixels take their neighbours' colour.
    PICTURE_DATA,  // The file's numbers as they are, for height and flow maps.
} PictureUse;

// Each has red, green, blue and straight alpha, in the machine's byte order.
typedef enum {
    PIXELS_SRGB8_ALPHA8, // 8-bit colour, which the GPU makes linear as it samples.
    PIXELS_RGBA8,        // 8-bit data.
    PIXELS_RGBA16,       // 16-bit data.
    PIXELS_RGBA32F,      // Linear floats: 16-bit colour, an unusual gamma, or a high range.
} PixelFormat;

typedef struct {
    uint32_t width, height; // Upright, after any rotation that the file asks for.
    PixelFormat format;
    void *data; // Bottom row first, with no padding.
} Pixels;

typedef struct Picture Picture;

// The contents decide the format. Fails if the file is cut short or damaged, or has a side longer
// than `max_side`.
Picture *picture_open(const char *path, PictureUse use, uint32_t max_side, Error *error);
// Accepts null.
void picture_close(Picture *picture);

// The frame that shows at that time, looping, whatever was asked for before. It lasts until the
// next call, and its size and format never change. `*changed` is false if it is the frame that the
// last call gave. Only a video can fail, on a damaged frame; it then fails on every later call.
const Pixels *picture_at(Picture *picture, double seconds, bool *changed, Error *error);
// False if its frame never changes.
bool picture_is_video(const Picture *picture);

// Bytes in one pixel.
size_t pixel_format_size(PixelFormat format);
// The number at that index, four to a pixel, on a scale of 0 to 1. sRGB is not made linear.
float pixels_channel(const Pixels *pixels, size_t index);
