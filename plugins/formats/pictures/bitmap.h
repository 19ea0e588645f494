// A still picture as its file holds it, and its conversion to upright pixels. Each file format has
// a reader that fills a Bitmap.
#pragma once

#include "common/bridge.h"

#include <stdio.h>

typedef enum {
    BITMAP_RGBA8,
    BITMAP_RGBA16,
    BITMAP_RGBE, // Three 8-bit colours and the exponent that they share.
} BitmapFormat;

typedef struct {
    motes_picture_in *picture;
    uint32_t width, height;
    BitmapFormat format;
    double gamma;    // The power that makes its colours linear, or 0 for the sRGB curve.
    int orientation; // From 1 to 8, as in EXIF. With 1, the first row is the top, left to right.
    uint8_t *data;
} Bitmap;

// Sets what it learns, calls bitmap_allocate, and fills the rows.
typedef bool BitmapReader(FILE *file, Bitmap *bitmap, Error *error);

// Fails if the picture is past a limit, which the host has then reported.
bool bitmap_allocate(Bitmap *bitmap, Error *error);
uint8_t *bitmap_row(const Bitmap *bitmap, uint32_t y);
// Sets the orientation if the EXIF block, from its TIFF header on, has a valid one.
void bitmap_read_exif(Bitmap *bitmap, const uint8_t *exif, size_t size);
// Fails, saying that the file is cut short, or else that it is damaged and how.
bool bitmap_fail(bool cut_short, const char *damage, Error *error);
// For a format's `open_picture`.
int bitmap_open(BitmapReader *read, motes_file *file, motes_picture_in *picture);
