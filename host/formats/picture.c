#include "formats/picture.h"

#include "base/file.h"
#include "base/number.h"
#include "base/parts.h"
#include "base/path.h"
#include "formats/formats.h"

#include <unistd.h>

size_t pixel_format_size(PixelFormat format) {
    if (format == PIXELS_RGBA32F) return 16;
    return format == PIXELS_RGBA16 ? 8 : 4;
}

bool pixels_check_size(const Pixels *pixels, const PictureRequest *request, Error *error) {
    uint32_t width = pixels->width, height = pixels->height;
    double bytes = (double)pixel_format_size(pixels->format) * width * height;
    if (!width || !height) return fail_at(error, request->path, 0, "it has no pixels");
    if (MAX(width, height) > request->max_side)
        return fail_at(error, request->path, 0,
                       "it is %ux%u, and the limit is %u pixels a side; scale it down", width,
                       height, request->max_side);
    if (bytes > PICTURE_BYTE_LIMIT)
        return fail_at(error, request->path, 0,
                       "it is %ux%u, which takes %s, and the limit is %s; scale it down", width,
                       height, number_bytes(bytes).text, number_bytes(PICTURE_BYTE_LIMIT).text);
    return true;
}

void *picture_allocate(size_t size, const PictureRequest *request, Error *error) {
    void *block = calloc(size, 1);
    if (!block) fail_at(error, request->path, 0, "there is not enough memory to read it");
    return block;
}

bool pixels_allocate(Pixels *pixels, const PictureRequest *request, Error *error) {
    if (!pixels_check_size(pixels, request, error)) return false;
    size_t size = pixel_format_size(pixels->format) * pixels->width * pixels->height;
    pixels->data = picture_allocate(size, request, error);
    return pixels->data;
}

// For a file that is named as a picture, and does not start as one.
static void fail_signature(const char *path, Error *error) {
    Strings titles = {0};
    for (size_t i = 0; formats_at(JOB_LOAD_PICTURE, i); i++) {
        const char *title = formats_at(JOB_LOAD_PICTURE, i)->title;
        if (title) strings_add(&titles, title);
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

static const Format *choose_format(FILE *file, const char *path, Error *error) {
    char start[8] = "";
    if (pread(fileno(file), start, sizeof start - 1, 0) <= 0) {
        fail_at(error, path, 0, "it is empty");
        return NULL;
    }
    const Format *fallback = NULL;
    for (size_t i = 0; formats_at(JOB_LOAD_PICTURE, i); i++) {
        const Format *format = formats_at(JOB_LOAD_PICTURE, i);
        if (format->signature && string_starts(start, format->signature)) return format;
        if (format->traits & FORMAT_TRIES_ANYTHING) fallback = format;
    }
    const Format *named = formats_find(JOB_LOAD_PICTURE, path);
    if (named && !(named->traits & FORMAT_TRIES_ANYTHING)) {
        fail_signature(path, error);
        return NULL;
    }
    if (!fallback) return formats_require(JOB_LOAD_PICTURE, path, error);
    if (!parts_explain(path_extension(path), error)) return fallback;
    error_locate(error, path, 0);
    return NULL;
}

Picture *picture_open(const char *path, PictureUse use, uint32_t max_side, Error *error) {
    uint64_t size = 0;
    FILE *file = file_open(path, &size, error);
    if (!file) return NULL;
    const Format *format = choose_format(file, path, error);
    PictureRequest request = {path, use, max_side};
    Picture *picture = format ? format->open_picture(file, &request, error) : NULL;
    if (!picture) fclose(file);
    return picture;
}

void picture_close(Picture *picture) {
    if (picture) picture->close(picture);
}

const Pixels *picture_at(Picture *picture, double seconds, bool *changed, Error *error) {
    *changed = !picture->was_given;
    picture->was_given = true;
    if (picture->seek && !picture->seek(picture, seconds, changed, error)) return NULL;
    return &picture->pixels;
}
