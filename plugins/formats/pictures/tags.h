// Finds what a picture's file says of its pixels that libvips does not pass on.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Zeroed, it says nothing.
typedef struct {
    double gamma;            // The power that makes colours linear, or 0 for the sRGB curve.
    int primaries, transfer; // As numbered in ITU-T H.273.
    int orientation;         // From 1 to 8, as in EXIF.
    const uint8_t *exif;     // Within the file's bytes.
    size_t exif_size;
    bool is_video;       // It is an animated PNG, which libvips cannot play.
    const char *problem; // Why the file must be refused.
} Tags;

Tags tags_of_png(const uint8_t *bytes, size_t size);
Tags tags_of_heif(const uint8_t *bytes, size_t size);
Tags tags_of_radiance(const uint8_t *bytes, size_t size);
