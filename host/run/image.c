#include "run/image.h"

#include "base/file.h"
#include "base/path.h"
#include "parts/exr/exr_write.h"

#include <errno.h>
#include <png.h>
#include <string.h>

struct ImageFile {
    NewFile file;
    ImageFormat format;
    ExrWriter *exr;
    png_structp png;
    png_infop info;
    uint32_t width, rows_left;
    bool failed;
    Error *error; // That of the call in progress, for libpng's callback.
};

static void on_error(png_structp png, const char *message) {
    ImageFile *out = png_get_error_ptr(png);
    fail_at(out->error, out->file.path, 0, "cannot write it: %s",
            ferror(out->file.stream) ? strerror(errno) : message);
    out->failed = true;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static bool write_header(ImageFile *out) {
    png_structp png = out->png;
    if (setjmp(png_jmpbuf(png))) return false;
    png_init_io(png, out->file.stream);
    png_set_IHDR(png, out->info, out->width, out->rows_left, 8,
                 out->format == IMAGE_CUTOUT ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, out->info, PNG_sRGB_INTENT_PERCEPTUAL);
    // Recording saves every frame, so speed matters more than size.
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_write_info(png, out->info);
    if (out->format == IMAGE_OPAQUE) png_set_filler(png, 0, PNG_FILLER_AFTER);
    return true;
}

ImageFormat image_format(const char *path, bool alpha) {
    return path_has_extension(path, ".exr") ? IMAGE_LINEAR : alpha ? IMAGE_CUTOUT : IMAGE_OPAQUE;
}

ImageFile *image_file_open(const char *path, uint32_t width, uint32_t height, ImageFormat format,
                           Error *error) {
    NewFile file;
    if (!new_file_open(&file, path, error)) return NULL;
    ImageFile *out = memory_new(sizeof *out);
    *out = (ImageFile){
        .file = file, .format = format, .width = width, .rows_left = height, .error = error};
    if (format == IMAGE_LINEAR) {
        out->exr = exr_begin(file.stream, width, height);
        return out;
    }
    out->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, out, on_error, on_warning);
    out->info = png_create_info_struct(out->png);
    if (!out->info) fail_at(error, path, 0, "cannot write it: libpng did not start");
    if (out->info && write_header(out)) return out;
    image_file_close(out, false, error);
    return NULL;
}

bool image_file_add(ImageFile *out, const Image *band, Error *error) {
    if (out->failed) return false;
    out->failed = band->width != out->width || band->height > out->rows_left;
    if (out->failed)
        return fail_at(error, out->file.path, 0, "a band of %ux%u does not fit the %ux%u left",
                       band->width, band->height, out->width, out->rows_left);
    if (out->exr) { // A failure to write shows when the file is closed.
        for (size_t y = 0; y < band->height; y++, out->rows_left--)
            exr_add_row(out->exr, band->pixels + y * band->width * pixel_size(out->format));
        return true;
    }
    out->error = error;
    if (setjmp(png_jmpbuf(out->png))) return false;
    for (size_t y = 0; y < band->height; y++) {
        png_write_row(out->png, band->pixels + y * band->width * 4);
        if (--out->rows_left == 0) png_write_end(out->png, out->info);
    }
    return true;
}

bool image_file_close(ImageFile *out, bool keep, Error *error) {
    if (!out) return false;
    keep = keep && !out->failed;
    if (keep && out->rows_left)
        keep = fail_at(error, out->file.path, 0, "its last %u rows are missing", out->rows_left);
    exr_destroy(out->exr);
    png_destroy_write_struct(&out->png, &out->info);
    keep = new_file_close(&out->file, keep, error);
    free(out);
    return keep;
}

bool image_save(const char *path, const Image *image, Error *error) {
    ImageFile *out = image_file_open(path, image->width, image->height, image->format, error);
    return out && image_file_close(out, image_file_add(out, image, error), error);
}
