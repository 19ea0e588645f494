#include "formats/picture.h"

#include "base/fenced.h"
#include "formats/format_file.h"
#include "lib/number.h"

#include <unistd.h>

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
    if (picture->was_given) return file->fail(file, 0, "a video cannot change its size");
    Pixels pixels = {width, height, format};
    Error error = {0};
    if (!allocate_pixels(&pixels, picture->max_side, &error))
        return file->fail(file, 0, error.problems[0].message);
    fenced_free(picture->pixels.data);
    picture->pixels = pixels;
    *in = (motes_picture_in){sizeof *in, in->is_data, allocate, width, height, format, pixels.data};
    return 1;
}

static bool tries_anything(const Format *format) {
    return format->info.traits & MOTES_FORMAT_TRIES_ANYTHING;
}

// For a file that is named as a picture, and does not start as one.
static void fail_signature(const FormatEntries *entries, const char *path, Error *error) {
    Strings titles = {0};
    array_each (entry, entries) {
        const char *title = entry->format->info.description;
        if (!tries_anything(entry->format) && !strings_have(&titles, title))
            strings_add(&titles, title);
    }
    Text list = {0};
    for (size_t i = 0; i < titles.count; i++) {
        if (i) text_add(&list, i + 1 < titles.count ? ", " : " or ");
        text_add(&list, titles.items[i]);
    }
    fail_at(error, path, 0, "it is not a %s picture", text_string(&list));
    text_free(&list);
    strings_free(&titles);
}

static bool has_signature(const Format *format, const char *start) {
    return format->info.signature && string_starts(start, format->info.signature);
}

// For a file that is not what its name says. This loads every format.
static const Format *search_formats(const Format *named, const char *start, const char *path,
                                    Error *error) {
    FormatEntries entries = formats_list(JOB_LOAD_PICTURE);
    const Format *found = NULL;
    array_each (entry, &entries)
        if (!found && has_signature(entry->format, start)) found = entry->format;
    if (!found && named && !tries_anything(named)) {
        fail_signature(&entries, path, error);
    } else if (!found && formats_explain(path, error)) {
        error_locate(error, path, 0);
    } else if (!found) {
        found = formats_find_catch_all(JOB_LOAD_PICTURE);
        if (!found) formats_require(JOB_LOAD_PICTURE, path, error);
    }
    array_free(&entries);
    return found;
}

static const Format *choose_format(const char *path, Error *error) {
    FILE *file = file_open(path, &(uint64_t){0}, error);
    if (!file) return NULL;
    char start[16] = "";
    bool is_empty = !fread(start, 1, sizeof start - 1, file);
    fclose(file);
    if (is_empty) {
        fail_at(error, path, 0, "it is empty");
        return NULL;
    }
    const Format *named = formats_find(JOB_LOAD_PICTURE, path);
    if (named && (!named->info.signature || has_signature(named, start))) return named;
    return search_formats(named, start, path, error);
}

static bool read_picture(Picture *picture, const Format *format, const char *path, Error *error) {
    FormatFile *file = &picture->file;
    if (!format_file_read(file, format, path, error)) return false;
    if (!format_file_call(file, &(FormatCall){FORMAT_OPEN_PICTURE, &picture->in}, error) ||
        file->failures)
        return false;
    if (!picture->pixels.data) return fail_at(error, path, 0, "it has no pixels");
    return format->info.seek_picture || format_file_close(file, true, error);
}

Picture *picture_open(const char *path, PictureUse use, uint32_t max_side, Error *error) {
    const Format *format = choose_format(path, error);
    if (!format) return NULL;
    Picture *picture = memory_new(sizeof *picture);
    picture->in = (motes_picture_in){sizeof picture->in, use == PICTURE_DATA, allocate};
    picture->max_side = max_side;
    if (read_picture(picture, format, path, error)) return picture;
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

const Pixels *picture_at(Picture *picture, double seconds, bool *changed, Error *error) {
    bool is_first = !picture->was_given;
    picture->was_given = true;
    picture->in.has_changed = 0;
    FormatCall call = {FORMAT_SEEK_PICTURE, &picture->in, .seconds = seconds};
    if (picture_is_video(picture) && !picture->failure.count)
        format_file_call(&picture->file, &call, &picture->failure);
    error_merge(error, &picture->failure);
    *changed = !picture->failure.count && (is_first || picture->in.has_changed);
    return picture->failure.count ? NULL : &picture->pixels;
}
