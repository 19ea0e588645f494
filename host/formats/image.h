// Saves a picture in whichever format its name gives, whole or a band of rows at a time.
#pragma once

#include "base/error.h"
#include "base/pixels.h"

#include <stdint.h>

typedef struct {
    uint32_t width, height;
    const uint8_t *pixels; // Top row first.
    ImageFormat format;
} Image;

// What a file of this name holds: linear light if its format is for that, and otherwise a cutout
// if `alpha`.
ImageFormat image_format(const char *path, bool alpha);
// The pixels must be in a form that image_format gives for the path.
bool image_save(const char *path, const Image *image, Error *error);

// A file being written. It holds only a few rows in memory, whatever the picture's size.
typedef struct ImageFile ImageFile;

ImageFile *image_file_open(const char *path, uint32_t width, uint32_t height, ImageFormat format,
                           Error *error);
// Adds rows below those added so far. The band must be as wide as the picture.
bool image_file_add(ImageFile *out, const Image *band, Error *error);
// Always frees, and accepts null. If `keep`, and every row was written, the file replaces any old
// one. Otherwise it is removed and the result is false.
bool image_file_close(ImageFile *out, bool keep, Error *error);
