// Turns the rows that libvips decodes into the host's pixels: upright, and in sRGB's primaries.
#pragma once

#include "lib/memory.h" // Before GLib, which replaces its MIN and MAX.
#include "pictures/tags.h"

#include <motes/format.h>
#include <vips/vips.h>

typedef struct Converter Converter;

// Allocates the picture, for one frame of the image. Returns null, having failed, if it cannot.
// The image's samples must be bytes, 16-bit levels or floats.
Converter *converter_create(motes_file *file, motes_picture_in *in, VipsImage *image, Tags tags);
// Accepts null.
void converter_destroy(Converter *converter);
// `y` counts a frame's rows in the file's order.
void converter_put_row(const Converter *converter, const uint8_t *row, int y);
