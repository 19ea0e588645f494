// Reads Radiance HDR pictures. stb_image could, but it takes a file that is cut short for whole.
#include "pictures/bitmap.h"

#include <string.h>

enum { HEADER_LIMIT = 1 << 20 };

// Functions here return null, or what is wrong with the file.

// A line such as "-Y 480 +X 640" gives the direction and number of the rows, then of the columns.
static const char *parse_size(char *line, Bitmap *bitmap) {
    static const char *const orientations[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                               "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    char axes[5] = "", *rest = line;
    uint32_t *sides[] = {&bitmap->height, &bitmap->width};
    for (size_t i = 0; i < 2 && strlen(rest) > 2; i++) {
        memcpy(axes + 2 * i, rest, 2);
        unsigned long long side = strtoull(rest + 2, &rest, 10);
        *sides[i] = (uint32_t)MIN(side, UINT32_MAX);
        rest += strspn(rest, " ");
    }
    for (size_t i = 0; i < COUNT_OF(orientations); i++) {
        if (!string_is(axes, orientations[i])) continue;
        bitmap->orientation = (int)i + 1;
        return NULL;
    }
    return "no size follows its header";
}

// EXPOSURE lines are ignored, as in most programs: the pixels already include them.
static const char *read_header(FILE *file, Bitmap *bitmap) {
    char line[1024];
    for (bool line_ended = true; ftell(file) < HEADER_LIMIT && fgets(line, sizeof line, file);) {
        if (string_starts(line, "FORMAT=") && !strstr(line, "32-bit_rle_rgbe"))
            return "its colours are not RGB";
        if (line_ended && string_is(line, "\n") && fgets(line, sizeof line, file))
            return parse_size(line, bitmap);
        line_ended = strchr(line, '\n') != NULL;
    }
    return "its header does not end";
}

// Each channel in turn. A count above 128 repeats the next byte; any other is that many bytes.
static const char *read_channel_runs(FILE *file, uint8_t *row, size_t width) {
    for (size_t c = 0; c < 4; c++) {
        for (size_t x = 0; x < width;) {
            int code = getc_unlocked(file), repeated = code > 128 ? getc_unlocked(file) : 0;
            size_t count = (size_t)(code > 128 ? code - 128 : MAX(code, 0));
            if (!count || count > width - x) return "a run does not fit its row";
            for (; count--; x++)
                row[4 * x + c] = (uint8_t)(code > 128 ? repeated : getc_unlocked(file));
        }
    }
    return NULL;
}

// Whole pixels, of which the first is read already. (1, 1, 1, N) repeats the one before N times,
// and each such marker in a row counts 256 times more than the last.
static const char *read_whole_pixels(FILE *file, uint8_t *row, size_t width) {
    uint64_t weight = 1;
    for (size_t x = 1; x < width;) {
        uint8_t *pixel = row + 4 * x;
        if (fread(pixel, 4, 1, file) != 1) return "a row is missing";
        bool repeats = memcmp(pixel, "\1\1\1", 3) == 0;
        uint64_t count = repeats ? pixel[3] * weight : 1;
        if (count > width - x || (repeats && weight > width)) return "a run does not fit its row";
        for (size_t i = 0; repeats && i < count; i++) memcpy(pixel + 4 * i, pixel - 4, 4);
        weight = repeats ? weight * 256 : 1;
        x += count;
    }
    return NULL;
}

static const char *read_row(FILE *file, uint8_t *row, size_t width) {
    if (fread(row, 4, 1, file) != 1) return "a row is missing";
    if (width < 8 || width > INT16_MAX || row[0] != 2 || row[1] != 2 || row[2] >= 128)
        return read_whole_pixels(file, row, width);
    if ((size_t)(row[2] << 8 | row[3]) != width) return "a row has the wrong length";
    return read_channel_runs(file, row, width);
}

static bool read_bitmap(FILE *file, Bitmap *bitmap, Error *error) {
    bitmap->format = BITMAP_RGBE;
    const char *damage = read_header(file, bitmap);
    if (damage || feof(file)) return bitmap_fail(feof(file), damage, error);
    if (!bitmap_allocate(bitmap, error)) return false;
    for (uint32_t y = 0; y < bitmap->height && !damage; y++)
        damage = read_row(file, bitmap_row(bitmap, y), bitmap->width);
    if (!damage && !feof(file)) return true;
    return bitmap_fail(feof(file), damage, error);
}

static int open_picture(motes_file *file, motes_picture_in *picture) {
    return bitmap_open(read_bitmap, file, picture);
}

MOTES_FORMAT(.extensions = ".hdr", .description = "Radiance HDR", .signature = "#?",
             .open_picture = open_picture);
