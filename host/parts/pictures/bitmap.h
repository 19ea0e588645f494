// A still picture as its file holds it, and its conversion to upright Pixels. Each file format has
// a reader that fills a Bitmap.
#pragma once

#include "formats/picture.h"

#include <stdio.h>

typedef enum {
    BITMAP_RGBA8,
    BITMAP_RGBA16,
    BITMAP_RGBE, // Three 8-bit colours and the exponent that they share.
} BitmapFormat;

typedef struct {
    const PictureRequest *request;
    uint32_t width, height;
    BitmapFormat format;
    double gamma;    // The power that makes its colours linear, or 0 for the sRGB curve.
    int orientation; // From 1 to 8, as in EXIF. With 1, the first row is the top, left to right.
    uint8_t *data;
} Bitmap;

// Sets what it learns, calls bitmap_allocate, and fills the rows. The caller frees `data`.
typedef bool BitmapReader(FILE *file, Bitmap *bitmap, Error *error);
BitmapReader bitmap_read_png, bitmap_read_jpeg, bitmap_read_hdr;

// Fails if the picture is past a limit.
bool bitmap_allocate(Bitmap *bitmap, Error *error);
uint8_t *bitmap_row(const Bitmap *bitmap, uint32_t y);
// Sets the orientation if the EXIF block, from its TIFF header on, has a valid one.
void bitmap_read_exif(Bitmap *bitmap, const uint8_t *exif, size_t size);
// Fails, saying that the file is cut short, or else that it is damaged and how.
bool bitmap_fail(const Bitmap *bitmap, bool cut_short, const char *damage, Error *error);
bool bitmap_to_pixels(const Bitmap *bitmap, Pixels *pixels, Error *error);
