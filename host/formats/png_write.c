// Saves PNG. It is the one format that the core has, and is written as a plugin's would be.
#include "formats/formats.h"

#include <errno.h>
#include <png.h>

static void on_error(png_structp png, const char *message) {
    motes_file *file = png_get_error_ptr(png);
    char *text =
        string_format("cannot write it: %s", ferror(file->stream) ? strerror(errno) : message);
    (file->fail)(file, 0, text);
    free(text);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static int encode(png_structp png, png_infop info, FILE *stream, motes_picture_out *out) {
    if (setjmp(png_jmpbuf(png))) return 0;
    png_init_io(png, stream);
    png_set_IHDR(png, info, out->width, out->height, 8,
                 out->format == MOTES_IMAGE_CUTOUT ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    // Every frame of a run may be saved, so speed matters more than size.
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_write_info(png, info);
    if (out->format == MOTES_IMAGE_OPAQUE) png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (uint32_t y = 0; y < out->height; y++) png_write_row(png, out->next_row(out));
    png_write_end(png, info);
    return 1;
}

static int write_picture(motes_file *file, motes_picture_out *out) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    int ok = info ? encode(png, info, file->stream, out)
                  : (file->fail)(file, 0, "cannot write it: libpng did not start");
    png_destroy_write_struct(&png, &info);
    return ok;
}

const Format png_format = {
    {.extensions = ".png", .description = "PNG", .write_picture = write_picture}};
