// A still picture as its file holds it, and its conversion to upright Pixels. Each file format has
// a reader that fills a Bitmap.
#pragma once

#include "parts/pictures/picture.h"

#include <stdio.h>

// The arguments of picture_open.
typedef struct {
    const char *path;
    PictureUse use;
    uint32_t max_side;
} PictureRequest;

// Fails if a picture of that size and format is past a limit.
bool pixels_check_size(const Pixels *pixels, const PictureRequest *request, Error *error);
// The same, and allocates `data`.
bool pixels_allocate(Pixels *pixels, const PictureRequest *request, Error *error);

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

// Each sets what it learns, calls bitmap_allocate, and fills the rows. The caller frees `data`.
bool bitmap_read_png(FILE *file, Bitmap *bitmap, Error *error);
bool bitmap_read_jpeg(FILE *file, Bitmap *bitmap, Error *error);
bool bitmap_read_hdr(FILE *file, Bitmap *bitmap, Error *error);

// Fails if the picture is past a limit.
bool bitmap_allocate(Bitmap *bitmap, Error *error);
uint8_t *bitmap_row(const Bitmap *bitmap, uint32_t y);
// Sets the orientation if the EXIF block, from its TIFF header on, has a valid one.
void bitmap_read_exif(Bitmap *bitmap, const uint8_t *exif, size_t size);
// Fails, saying that the file is cut short, or else that it is damaged and how.
bool bitmap_fail(const Bitmap *bitmap, bool cut_short, const char *damage, Error *error);
bool bitmap_to_pixels(const Bitmap *bitmap, Pixels *pixels, Error *error);
