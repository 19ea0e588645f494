// Pictures in memory, and as PNG files.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    uint32_t width, height;
    const uint8_t *pixels; // sRGB, four bytes each with the last ignored, top row first.
} Image;

bool image_save_png(const char *path, const Image *image, Error *error);
