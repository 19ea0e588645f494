#include "parts/samplers/picture.h"

#include "base/fenced.h"
#include "formats/format_file.h"
#include "lib/number.h"

#include <math.h>

_Static_assert((int)PIXELS_RGBA8 == MOTES_PIXELS_DATA8 && (int)PIXELS_RGBA32F == MOTES_PIXELS_FLOAT,
               "a format's pixels are the host's");

struct Picture {
    motes_picture_in in; // First, so that the plugin's pointer leads back here.
    FormatFile file;     // Stays open only for a video.
    uint32_t max_side;
    Pixels pixels;
    bool was_given; // picture_at has been called.
    Error failure;  // Of a video's frame.
};

size_t pixel_format_size(PixelFormat format) {
    if (format == PIXELS_RGBA32F) return 16;
    return format == PIXELS_RGBA16 ? 8 : 4;
}

float pixels_channel(const Pixels *pixels, size_t index) {
    if (pixels->format == PIXELS_RGBA32F) return ((const float *)pixels->data)[index];
    if (pixels->format == PIXELS_RGBA16)
        return (float)((const uint16_t *)pixels->data)[index] / 65535.0F;
    return (float)((const uint8_t *)pixels->data)[index] / 255.0F;
}

static bool allocate_pixels(Pixels *pixels, uint32_t max_side, Error *error) {
    uint32_t width = pixels->width, height = pixels->height;
    double bytes = (double)pixel_format_size(pixels->format) * width * height;
    if (pixels->format > PIXELS_RGBA32F) return fail(error, "its pixels are in an unknown form");
    if (!width || !height) return fail(error, "it has no pixels");
    if (MAX(width, height) > max_side)
        return fail(error, "it is %ux%u, and the limit is %u pixels a side; scale it down", width,
                    height, max_side);
    if (bytes > PICTURE_BYTE_LIMIT)
        return fail(error, "it is %ux%u, which takes %s, and the limit is %s; scale it down", width,
                    height, number_bytes(bytes).text, number_bytes(PICTURE_BYTE_LIMIT).text);
    pixels->data = fenced_new((size_t)bytes);
    return pixels->data || fail(error, "there is not enough memory to read it");
}

static int allocate(motes_picture_in *in, uint32_t width, uint32_t height, uint32_t format) {
    Picture *picture = (Picture *)in;
    motes_file *file = &picture->file.api;
    if (picture->was_given) return (file->fail)(file, 0, "a video cannot change its size");
    Pixels pixels = {width, height, format};
    Error error = {0};
    if (!allocate_pixels(&pixels, picture->max_side, &error))
        return (file->fail)(file, 0, error.problems[0].message);
    fenced_free(picture->pixels.data);
    picture->pixels = pixels;
    *in = (motes_picture_in){sizeof *in, in->is_data, allocate, width, height, format, pixels.data};
    return 1;
}

// What came of giving a file to a format.
typedef enum { FILE_READ, FILE_FAILED, FILE_PASSED_ON } Outcome;

static Outcome try_format(Picture *picture, const Format *format, const char *path, Error *error) {
    FormatFile *file = &picture->file;
    if (!format_file_read(file, format, path, error) ||
        !format_file_call(file, &(FormatCall){FORMAT_OPEN_PICTURE, &picture->in}, error) ||
        file->failures)
        return FILE_FAILED;
    if (picture->pixels.data && format->info.seek_picture) return FILE_READ;
    if (!format_file_close(file, true, error)) return FILE_FAILED;
    if (picture->pixels.data) return FILE_READ;
    if (format->info.signature) return FILE_PASSED_ON;
    fail_at(error, path, 0, "it has no pixels");
    return FILE_FAILED;
}

static bool has_signature(const Format *format, const char *start) {
    return format->info.signature && string_starts(start, format->info.signature);
}

// For a file that the format of its name has not taken. This loads every format.
static Outcome try_signatures(Picture *picture, const Format *named, const char *start,
                              const char *path, Error *error) {
    FormatEntries entries = formats_list(JOB_LOAD_PICTURE);
    Outcome outcome = FILE_PASSED_ON;
    for (size_t i = 0; i < entries.count && outcome == FILE_PASSED_ON; i++) {
        const Format *format = entries.items[i].format;
        bool was_tried = format == named;
        for (size_t j = 0; j < i; j++) was_tried |= entries.items[j].format == format;
        if (!was_tried && has_signature(format, start))
            outcome = try_format(picture, format, path, error);
    }
    array_free(&entries);
    return outcome;
}

// Offers the file to the format of its name, to those whose signature it has, and to the catch-all.
static bool read_picture(Picture *picture, const char *path, Error *error) {
    FILE *file = file_open(path, &(uint64_t){0}, error);
    if (!file) return false;
    char start[16] = "";
    bool is_empty = !fread(start, 1, sizeof start - 1, file);
    fclose(file);
    if (is_empty) return fail_at(error, path, 0, "it is empty");

    const Format *named = formats_find(JOB_LOAD_PICTURE, path);
    Outcome outcome = FILE_PASSED_ON;
    if (named && (!named->info.signature || has_signature(named, start)))
        outcome = try_format(picture, named, path, error);
    if (outcome == FILE_PASSED_ON) outcome = try_signatures(picture, named, start, path, error);
    if (outcome != FILE_PASSED_ON) return outcome == FILE_READ;

    if (formats_explain(path, error)) return error_locate(error, path, 0);
    const Format *last = formats_find_catch_all(JOB_LOAD_PICTURE);
    if (last) outcome = try_format(picture, last, path, error);
    if (outcome != FILE_PASSED_ON) return outcome == FILE_READ;
    return fail_at(error, path, 0, "it is not a kind of picture that motes can read");
}

Picture *picture_open(const char *path, PictureUse use, uint32_t max_side, Error *error) {
    Picture *picture = memory_new(sizeof *picture);
    picture->in = (motes_picture_in){sizeof picture->in, use == PICTURE_DATA, allocate};
    picture->max_side = max_side;
    if (read_picture(picture, path, error)) return picture;
    picture_close(picture);
    return NULL;
}

void picture_close(Picture *picture) {
    if (!picture) return;
    format_file_close(&picture->file, false, &(Error){0});
    fenced_free(picture->pixels.data);
    free(picture);
}

bool picture_is_video(const Picture *picture) {
    return picture->file.format;
}

static inline bool is_clear(const Pixels *pixels, size_t x, size_t y) {
    size_t alpha = 4 * (y * pixels->width + x) + 3;
    if (pixels->format == PIXELS_RGBA32F) return ((const float *)pixels->data)[alpha] <= 0;
    return ((const uint8_t *)pixels->data)[alpha] == 0;
}

// Whether any of a row's pixels may be clear. This is all that an opaque frame costs.
static bool may_have_clear(const Pixels *pixels, size_t y) {
    if (pixels->format == PIXELS_RGBA32F) {
        for (size_t x = 0; x < pixels->width; x++)
            if (is_clear(pixels, x, y)) return true;
        return false;
    }
    const uint32_t *row = (const uint32_t *)pixels->data + y * pixels->width;
    uint32_t shared_bits[4] = {~0U, ~0U, ~0U, ~0U}; // Four at a time, as one vector.
    size_t x = 0;
    for (; x + 4 <= pixels->width; x += 4)
        for (size_t i = 0; i < 4; i++) shared_bits[i] &= row[x + i];
    for (; x < pixels->width; x++) shared_bits[0] &= row[x];
    return (shared_bits[0] & shared_bits[1] & shared_bits[2] & shared_bits[3]) >> 24 == 0;
}

// Gives a clear pixel the mean colour of those round it, weighted by their alpha.
static void take_color_from_neighbours(const Pixels *pixels, size_t x, size_t y) {
    float sums[3] = {0}, weight = 0;
    for (size_t j = y ? y - 1 : 0; j < MIN(y + 2, pixels->height); j++)
        for (size_t i = x ? x - 1 : 0; i < MIN(x + 2, pixels->width); i++) {
            if (is_clear(pixels, i, j)) continue;
            size_t index = 4 * (j * pixels->width + i);
            float alpha = pixels_channel(pixels, index + 3);
            for (size_t c = 0; c < 3; c++) sums[c] += alpha * pixels_channel(pixels, index + c);
            weight += alpha;
        }
    for (size_t c = 0, index = 4 * (y * pixels->width + x); c < 3 && weight > 0; c++) {
        if (pixels->format == PIXELS_RGBA32F)
            ((float *)pixels->data)[index + c] = sums[c] / weight;
        else
            ((uint8_t *)pixels->data)[index + c] = (uint8_t)lroundf(255 * sums[c] / weight);
    }
}

// The GPU blends neighbouring pixels whatever their alpha, so the colour that happens to lie under
// a clear one would tint the edge of a cut-out.
static void extend_edges(const Pixels *pixels) {
    for (size_t y = 0; y < pixels->height; y++) {
        if (!may_have_clear(pixels, y)) continue;
        size_t below = y ? y - 1 : 0, above = MIN(y + 1, pixels->height - 1);
        // Only the pixels in and beside a column that shows something need any work.
        for (size_t x = 0, done = 0; x < pixels->width; x++) {
            if (is_clear(pixels, x, below) && is_clear(pixels, x, y) && is_clear(pixels, x, above))
                continue;
            for (done = MAX(done, x ? x - 1 : 0); done < MIN(x + 2, pixels->width); done++)
                if (is_clear(pixels, done, y)) take_color_from_neighbours(pixels, done, y);
        }
    }
}

const Pixels *picture_at(Picture *picture, double seconds, bool *changed, Error *error) {
    bool is_first = !picture->was_given;
    picture->was_given = true;
    picture->in.has_changed = 0;
    FormatCall call = {FORMAT_SEEK_PICTURE, &picture->in, .seconds = seconds};
    if (picture_is_video(picture) && !picture->failure.count)
        format_file_call(&picture->file, &call, &picture->failure);
    error_merge(error, &picture->failure);
    *changed = !picture->failure.count && (is_first || picture->in.has_changed);
    if (*changed && !picture->in.is_data && picture->pixels.format != PIXELS_RGBA16)
        extend_edges(&picture->pixels);
    return picture->failure.count ? NULL : &picture->pixels;
}
