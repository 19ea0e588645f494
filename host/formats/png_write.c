#include "formats/formats.h"

#include <errno.h>
#include <png.h>
#include <string.h>

typedef struct {
    FILE *stream;
    png_structp png;
    png_infop info;
    uint32_t rows_left;
    Error *error; // The error of the call in progress, for libpng's callback.
} PngWriter;

static void on_error(png_structp png, const char *message) {
    PngWriter *writer = png_get_error_ptr(png);
    fail(writer->error, "cannot write it: %s", ferror(writer->stream) ? strerror(errno) : message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static bool write_header(PngWriter *writer, uint32_t width, ImageFormat format) {
    png_structp png = writer->png;
    if (!writer->info) return fail(writer->error, "cannot write it: libpng did not start");
    if (setjmp(png_jmpbuf(png))) return false;
    png_init_io(png, writer->stream);
    png_set_IHDR(png, writer->info, width, writer->rows_left, 8,
                 format == IMAGE_CUTOUT ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, writer->info, PNG_sRGB_INTENT_PERCEPTUAL);
    // Every frame of a run may be saved, so speed matters more than size.
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_write_info(png, writer->info);
    if (format == IMAGE_OPAQUE) png_set_filler(png, 0, PNG_FILLER_AFTER);
    return true;
}

static void destroy(void *state) {
    PngWriter *writer = state;
    png_destroy_write_struct(&writer->png, &writer->info);
    free(writer);
}

static void *begin(FILE *out, uint32_t width, uint32_t height, ImageFormat format, Error *error) {
    PngWriter *writer = memory_new(sizeof *writer);
    *writer = (PngWriter){.stream = out, .rows_left = height, .error = error};
    writer->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, writer, on_error, on_warning);
    writer->info = png_create_info_struct(writer->png);
    if (write_header(writer, width, format)) return writer;
    destroy(writer);
    return NULL;
}

static bool add_row(void *state, const uint8_t *pixels, Error *error) {
    PngWriter *writer = state;
    writer->error = error;
    if (setjmp(png_jmpbuf(writer->png))) return false;
    png_write_row(writer->png, pixels);
    if (--writer->rows_left == 0) png_write_end(writer->png, writer->info);
    return true;
}

const ImageWriter png_writer = {begin, add_row, destroy};
