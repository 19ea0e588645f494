// Saves a picture in whichever format its name gives.
#pragma once

#include "base/pixels.h"
#include "formats/formats.h"

#include <stdint.h>

typedef struct {
    uint32_t width, height;
    const uint8_t *pixels; // Top row first.
    ImageFormat format;
    // For a picture that need not be whole in memory, in place of `pixels`: fills some rows.
    void (*read_band)(const void *context, uint32_t first, uint32_t count, uint8_t *pixels);
    const void *context;
} Image;

// What a file of this name holds: linear light if its format is for that, and otherwise a cutout
// if `alpha`.
ImageFormat image_format(const char *path, bool alpha);
// The pixels must be in a form that image_format gives for the path.
bool image_save(const char *path, const Image *image, Error *error);
// Any thread may call this one, if the format writes in parallel and the image has its `pixels`.
bool image_save_as(const Format *format, const char *path, const Image *image, Error *error);
