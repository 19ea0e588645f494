// Reads a picture (PNG, JPEG, Radiance HDR), a video or a GIF as pixels that are ready for a
// texture. A still picture is a video whose frame never changes.
#pragma once

#include "base/error.h"

#include <stdint.h>

// A picture whose Pixels would take more bytes than this is refused.
enum { PICTURE_BYTE_LIMIT = 1 << 30 };

typedef enum {
    PICTURE_COLOR, // To be sampled as linear light.
    PICTURE_DATA,  // The file's numbers as they are, for height and flow maps.
} PictureUse;

// Each has red, green, blue and straight alpha, in the machine's byte order.
typedef enum {
    PIXELS_SRGB8_ALPHA8, // 8-bit colour, which the GPU makes linear as it samples.
    PIXELS_RGBA8,        // 8-bit data.
    PIXELS_RGBA16,       // 16-bit data.
    PIXELS_RGBA32F,      // Linear floats: 16-bit colour, a PNG with an unusual gamma, and HDR.
} PixelFormat;

typedef struct {
    uint32_t width, height; // Upright, after any rotation that the file asks for.
    PixelFormat format;
    void *data; // Bottom row first, with no padding.
} Pixels;

typedef struct Picture Picture;

// The contents decide the format. Fails if the file is cut short or damaged, or has a side longer
// than `max_side`. Video and GIF need ffmpeg, and have 8 bits a channel.
Picture *picture_open(const char *path, PictureUse use, uint32_t max_side, Error *error);
// Accepts null.
void picture_close(Picture *picture);
bool picture_is_video(const Picture *picture);

// The frame that shows at that time, looping, whatever was asked for before. It lasts until the
// next call, and its size and format never change. `*changed` is false if it is the frame that the
// last call gave. Only a video can fail, on a damaged frame; it then fails on every later call.
const Pixels *picture_at(Picture *picture, double seconds, bool *changed, Error *error);
