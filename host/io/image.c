#include "io/image.h"

#include "base/file.h"

#include <errno.h>
#include <png.h>
#include <string.h>

typedef struct {
    const char *path;
    FILE *stream;
    Error *error;
} Output;

static void on_error(png_structp png, const char *message) {
    const Output *output = png_get_error_ptr(png);
    fail_at(output->error, output->path, 0, "cannot write it: %s",
            ferror(output->stream) ? strerror(errno) : message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static bool encode(png_structp png, png_infop info, FILE *stream, const Image *image) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_init_io(png, stream);
    png_set_IHDR(png, info, image->width, image->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    // Recording saves every frame, so speed matters more than size.
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_write_info(png, info);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < image->height; y++)
        png_write_row(png, image->pixels + y * image->width * 4);
    png_write_end(png, info);
    return true;
}

bool image_save_png(const char *path, const Image *image, Error *error) {
    NewFile file;
    if (!new_file_open(&file, path, error)) return false;
    Output output = {path, file.stream, error};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &output, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool ok = info ? encode(png, info, file.stream, image)
                   : fail_at(error, path, 0, "cannot write it: libpng did not start");
    png_destroy_write_struct(&png, &info);
    return new_file_close(&file, ok, error);
}
