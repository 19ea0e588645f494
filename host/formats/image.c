#include "formats/image.h"

#include "base/file.h"
#include "formats/formats.h"

struct ImageFile {
    NewFile file;
    ImageFormat format;
    const ImageWriter *writer;
    void *state; // The writer's own.
    uint32_t width, rows_left;
    bool failed;
};

static bool is_linear(const Format *format) {
    return format && format->traits & FORMAT_IS_LINEAR;
}

ImageFormat image_format(const char *path, bool alpha) {
    if (is_linear(formats_find(JOB_SAVE_PICTURE, path))) return IMAGE_LINEAR;
    return alpha ? IMAGE_CUTOUT : IMAGE_OPAQUE;
}

ImageFile *image_file_open(const char *path, uint32_t width, uint32_t height, ImageFormat format,
                           Error *error) {
    const Format *kind = formats_require(JOB_SAVE_PICTURE, path, error);
    if (!kind) return NULL;
    if (is_linear(kind) != (format == IMAGE_LINEAR)) {
        fail_at(error, path, 0, "this kind of file cannot hold such pixels");
        return NULL;
    }
    NewFile file;
    if (!new_file_open(&file, path, error)) return NULL;
    ImageFile *out = memory_new(sizeof *out);
    *out = (ImageFile){file, format, kind->image_writer, .width = width, .rows_left = height};
    out->state = out->writer->begin(file.stream, width, height, format, error);
    if (out->state) return out;
    error_locate(error, file.path, 0);
    image_file_close(out, false, error);
    return NULL;
}

static bool add_band(ImageFile *out, const Image *band, Error *error) {
    if (band->width != out->width || band->height > out->rows_left)
        return fail_at(error, out->file.path, 0, "a band of %ux%u does not fit the %ux%u left",
                       band->width, band->height, out->width, out->rows_left);
    size_t stride = band->width * pixel_size(out->format);
    for (size_t y = 0; y < band->height; y++, out->rows_left--)
        if (!out->writer->add_row(out->state, band->pixels + y * stride, error))
            return error_locate(error, out->file.path, 0);
    return true;
}

bool image_file_add(ImageFile *out, const Image *band, Error *error) {
    if (!out->failed) out->failed = !add_band(out, band, error);
    return !out->failed;
}

bool image_file_close(ImageFile *out, bool keep, Error *error) {
    if (!out) return false;
    keep = keep && !out->failed;
    if (keep && out->rows_left)
        keep = fail_at(error, out->file.path, 0, "its last %u rows are missing", out->rows_left);
    if (out->state) out->writer->destroy(out->state);
    keep = new_file_close(&out->file, keep, error);
    free(out);
    return keep;
}

bool image_save(const char *path, const Image *image, Error *error) {
    ImageFile *out = image_file_open(path, image->width, image->height, image->format, error);
    if (!out) return false;
    bool written = image_file_add(out, image, error);
    return image_file_close(out, written, error);
}
