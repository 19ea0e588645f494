// Writes OpenEXR a row at a time, so that a poster needs no copy in memory: half floats, RGBA, with
// each row deflated. The caller checks the stream for errors.
#pragma once

#include <stdint.h>
#include <stdio.h>

typedef struct ExrWriter ExrWriter;

// It borrows the stream, which must be at the start of a file.
ExrWriter *exr_begin(FILE *stream, uint32_t width, uint32_t height);
// The file is complete after the last row.
void exr_add_row(ExrWriter *writer, const uint8_t *pixels);
// Accepts null.
void exr_destroy(ExrWriter *writer);
