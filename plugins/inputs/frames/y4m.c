#include "frames/y4m.h"

#include "lib/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 8192 };

static const struct {
    const char *name;
    Y4mFormat format;
} samplings[] = {
    {"420jpeg", {.shift = {1, 1}, true}},  {"420mpeg2", {.shift = {1, 1}, true}},
    {"420paldv", {.shift = {1, 1}, true}}, {"420", {.shift = {1, 1}, true}},
    {"422", {.shift = {1, 0}, true}},      {"411", {.shift = {2, 0}, true}},
    {"444", {.has_color = true}},          {"444alpha", {.has_color = true, .has_alpha = true}},
    {"mono", {.is_full_range = true}},
};

// What follows the space and the letters that start a field, or `absent`.
static const char *field(const char *line, const char *start, const char *absent) {
    const char *found = strstr(line, start);
    return found ? found + strlen(start) : absent;
}

static bool field_is(const char *value, const char *word) {
    return strcspn(value, " ") == strlen(word) && !strncmp(value, word, strlen(word));
}

bool y4m_read_header(const char *line, Y4mFormat *format) {
    unsigned long width = strtoul(field(line, " W", ""), NULL, 10);
    unsigned long height = strtoul(field(line, " H", ""), NULL, 10);
    if (!width || !height || width > LONGEST_SIDE || height > LONGEST_SIDE) return false;
    for (size_t i = 0; i < COUNT_OF(samplings); i++) {
        if (!field_is(field(line, " C", "420"), samplings[i].name)) continue;
        *format = samplings[i].format;
        format->width = (uint32_t)width;
        format->height = (uint32_t)height;
        const char *range = field(line, " XCOLORRANGE=", NULL);
        if (range) format->is_full_range = field_is(range, "FULL");
        return true;
    }
    return false;
}

static size_t color_side(uint32_t side, uint32_t shift) {
    return (side + (1U << shift) - 1) >> shift;
}

static size_t color_plane_bytes(const Y4mFormat *format) {
    if (!format->has_color) return 0;
    return color_side(format->width, format->shift[0]) *
           color_side(format->height, format->shift[1]);
}

size_t y4m_frame_bytes(const Y4mFormat *format) {
    size_t pixels = (size_t)format->width * format->height;
    return pixels + 2 * color_plane_bytes(format) + (format->has_alpha ? pixels : 0);
}

// From 65,536ths.
static uint8_t to_byte(int value) {
    return (uint8_t)(CLAMP(value + 32768, 0, 255 << 16) >> 16);
}

void y4m_convert(const Y4mFormat *format, const uint8_t *planes, uint8_t *pixels) {
    size_t width = format->width, height = format->height;
    const uint8_t *blues = planes + width * height, *reds = blues + color_plane_bytes(format);
    const uint8_t *alphas = reds + color_plane_bytes(format);
    double luma = format->is_full_range ? 65536 : 65536 * 255.0 / 219;
    double chroma = format->is_full_range ? 65536 : 65536 * 255.0 / 224;
    int black = format->is_full_range ? 0 : 16, gain = (int)luma;
    int red_v = (int)(1.402 * chroma), blue_u = (int)(1.772 * chroma);
    int green_u = (int)(0.344136 * chroma), green_v = (int)(0.714136 * chroma);
    for (size_t y = 0; y < height; y++) {
        uint8_t *out = pixels + 4 * width * (height - 1 - y);
        size_t row = (y >> format->shift[1]) * color_side(format->width, format->shift[0]);
        for (size_t x = 0; x < width; x++, out += 4) {
            int level = gain * (planes[y * width + x] - black);
            int u = format->has_color ? blues[row + (x >> format->shift[0])] - 128 : 0;
            int v = format->has_color ? reds[row + (x >> format->shift[0])] - 128 : 0;
            out[0] = to_byte(level + red_v * v);
            out[1] = to_byte(level - green_u * u - green_v * v);
            out[2] = to_byte(level + blue_u * u);
            out[3] = format->has_alpha ? alphas[y * width + x] : 255;
        }
    }
}
