// Reads every kind of PNG as 8- or 16-bit RGBA.
#include "pictures/bitmap.h"

#include <math.h>
#include <png.h>

typedef struct {
    FILE *file;
    Bitmap *bitmap;
    Error *error;
} Reading;

static void on_error(png_structp png, const char *message) {
    const Reading *reading = png_get_error_ptr(png);
    bitmap_fail(feof(reading->file), message, reading->error);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

// Programs write a gamma of 2.2 to mean sRGB, and a colour profile overrides the gamma.
static double unusual_gamma(png_structp png, png_infop info) {
    double inverse = 0;
    if (png_get_valid(png, info, PNG_INFO_sRGB | PNG_INFO_iCCP) ||
        !png_get_gAMA(png, info, &inverse) || inverse <= 0)
        return 0;
    return fabs(1 / inverse - 2.2) < 0.05 ? 0 : 1 / inverse;
}

static bool decode(png_structp png, png_infop info, const Reading *reading) {
    if (setjmp(png_jmpbuf(png))) return false;
    Bitmap *bitmap = reading->bitmap;
    png_init_io(png, reading->file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // motes has its own.
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    // Compressed text is of no use here, and can be slow to expand.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, (png_const_bytep) "zTXt\0iTXt", 2);
    png_read_info(png, info);
    bitmap->width = png_get_image_width(png, info);
    bitmap->height = png_get_image_height(png, info);
    bitmap->format = png_get_bit_depth(png, info) == 16 ? BITMAP_RGBA16 : BITMAP_RGBA8;
    bitmap->gamma = unusual_gamma(png, info);
    if (!bitmap_allocate(bitmap, reading->error)) return false;

    png_set_expand(png); // Palettes, fewer than 8 bits, and a transparent colour.
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    png_set_swap(png); // To little-endian.
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t y = 0; y < bitmap->height; y++)
            png_read_row(png, bitmap_row(bitmap, y), NULL);
    png_read_end(png, info);

    png_bytep exif = NULL;
    png_uint_32 size = 0;
    if (png_get_eXIf_1(png, info, &size, &exif)) bitmap_read_exif(bitmap, exif, size);
    return true;
}

static bool read_bitmap(FILE *file, Bitmap *bitmap, Error *error) {
    Reading reading = {file, bitmap, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool ok = info ? decode(png, info, &reading) : fail(error, "libpng did not start");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

static int open_picture(motes_file *file, motes_picture_in *picture) {
    return bitmap_open(read_bitmap, file, picture);
}

MOTES_FORMAT(.extensions = ".png", .description = "PNG", .signature = "\x89PNG",
             .open_picture = open_picture);
