// YUV4MPEG2, the plainest format for video in a pipe: a line that gives the size, and then for each
// frame a line and its planes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define Y4M_START "YUV4MPEG2 "

typedef struct {
    uint32_t width, height;
    uint32_t shift[2]; // The colour planes are halved this many times, across and down.
    bool has_color, has_alpha, is_full_range;
} Y4mFormat;

// Reads the first line, without its newline. False unless it describes 8-bit frames of a sane size.
bool y4m_read_header(const char *line, Y4mFormat *format);
size_t y4m_frame_bytes(const Y4mFormat *format);
// Makes RGBA with the bottom row first. The format names no matrix, so it takes BT.601, as ffmpeg
// does.
void y4m_convert(const Y4mFormat *format, const uint8_t *planes, uint8_t *pixels);
