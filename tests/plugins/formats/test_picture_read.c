// Reading PNG and Radiance HDR pictures.
#include "picture_support.h"

#include <png.h>

typedef struct {
    int type, depth;
    const char *rows[2]; // Two pixels each.
    bool interlaced;
    bool transparent; // Level 1, or the palette's second colour, has a tRNS entry.
    double gamma;
} Png;

static void put_png(const Png *spec) {
    FILE *file = fopen("a.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 2, 2, spec->depth, spec->type, spec->interlaced, 0, 0);
    if (spec->type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_color[]){{1, 2, 3}, {4, 5, 6}}, 2);
    if (spec->transparent)
        png_set_tRNS(png, info, (png_byte[]){255, 7}, 2, &(png_color_16){0, 1, 1, 1, 1});
    if (spec->gamma > 0) png_set_gAMA(png, info, spec->gamma);
    png_write_info(png, info);
    png_write_image(png, (png_bytep[]){(png_bytep)spec->rows[0], (png_bytep)spec->rows[1]});
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

// `expected` has the bottom row first.
static void assert_pixels(const char *path, PictureUse use, PixelFormat format,
                          const char *expected) {
    Opened opened = open_picture(path, use);
    const Pixels *pixels = opened.pixels;
    assert_int_equal(pixels->format, format);
    Text text = {0};
    for (size_t i = 0; i < (size_t)pixels->width * pixels->height * 4; i++) {
        double value = format == PIXELS_RGBA32F  ? (double)((float *)pixels->data)[i]
                       : format == PIXELS_RGBA16 ? (double)((uint16_t *)pixels->data)[i]
                                                 : (double)((uint8_t *)pixels->data)[i];
        const char *gap = i % 4 ? "," : i / 4 % pixels->width ? " " : "|";
        text_format(&text, "%s%.*g", i ? gap : "", format == PIXELS_RGBA32F ? 3 : 5, value);
    }
    assert_string_equal(text.data, expected);
    text_free(&text);
    bool changed = true;
    assert_true(picture_at(opened.picture, 9, &changed, &(Error){0}) == pixels && !changed);
    picture_close(opened.picture);
}

static void every_kind_of_png_becomes_rgba(void **state) {
    (void)state;
    static const struct {
        Png png;
        const char *expected;
    } cases[] = {
        {{PNG_COLOR_TYPE_GRAY, 1, .rows = {"\x80", "\x40"}},
         "0,0,0,255 255,255,255,255|255,255,255,255 0,0,0,255"},
        {{PNG_COLOR_TYPE_GRAY, 8, {"\1\2", "\3\4"}, .transparent = true},
         "3,3,3,255 4,4,4,255|1,1,1,0 2,2,2,255"},
        {{PNG_COLOR_TYPE_GRAY_ALPHA, 8, .rows = {"\1\2\3\4", "\5\6\7\0"}},
         "5,5,5,6 7,7,7,0|1,1,1,2 3,3,3,4"},
        {{PNG_COLOR_TYPE_PALETTE, 4, .rows = {"\x01", "\x11"}},
         "4,5,6,255 4,5,6,255|1,2,3,255 4,5,6,255"},
        {{PNG_COLOR_TYPE_PALETTE, 8, {"\0\1", "\1\0"}, .transparent = true},
         "4,5,6,7 1,2,3,255|1,2,3,255 4,5,6,7"},
        {{PNG_COLOR_TYPE_RGB, 8, {"\1\1\1\1\1\2", "\1\2\3\4\5\6"}, .transparent = true},
         "1,2,3,255 4,5,6,255|1,1,1,0 1,1,2,255"},
        {{PNG_COLOR_TYPE_RGBA, 8, {"\1\2\3\4\5\6\7\0", "\7\6\5\4\3\2\1\0"}, .gamma = 0.45455},
         "7,6,5,4 3,2,1,0|1,2,3,4 5,6,7,0"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        Png png = cases[i / 2].png;
        png.interlaced = i % 2;
        put_png(&png);
        assert_pixels("a.png", PICTURE_COLOR, PIXELS_SRGB8_ALPHA8, cases[i / 2].expected);
        assert_pixels("a.png", PICTURE_DATA, PIXELS_RGBA8, cases[i / 2].expected);
    }
}

static void colour_is_made_linear_and_data_is_not(void **state) {
    (void)state;
    put_png(&(Png){PNG_COLOR_TYPE_GRAY_ALPHA, 16,
                   .rows = {"\x80\0\x80\0\0\1\xFF\xFF", "\xFF\xFF\0\0\0\0\1\2"}});
    assert_pixels("a.png", PICTURE_DATA, PIXELS_RGBA16,
                  "65535,65535,65535,0 0,0,0,258|32768,32768,32768,32768 1,1,1,65535");
    assert_pixels("a.png", PICTURE_COLOR, PIXELS_RGBA32F,
                  "1,1,1,0 0,0,0,0.00394|0.214,0.214,0.214,0.5 1.18e-06,1.18e-06,1.18e-06,1");

    put_png(&(Png){PNG_COLOR_TYPE_GRAY, 8, {"\x33\x33", "\xFF\0"}, .gamma = 1});
    assert_pixels("a.png", PICTURE_COLOR, PIXELS_RGBA32F,
                  "1,1,1,1 0,0,0,1|0.2,0.2,0.2,1 0.2,0.2,0.2,1");
    assert_pixels("a.png", PICTURE_DATA, PIXELS_RGBA8,
                  "255,255,255,255 0,0,0,255|51,51,51,255 51,51,51,255");
}

static void a_cut_or_damaged_png_is_refused(void **state) {
    (void)state;
    put_png(&(Png){PNG_COLOR_TYPE_PALETTE, 8, {"\0\1", "\1\0"}, .transparent = true});
    assert_every_cut_refused("a.png");
    Text bytes = get_file("a.png");
    for (size_t i = 0; i < bytes.length; i++) {
        bytes.data[i] ^= 1;
        put_bytes("damaged.png", bytes.data, bytes.length);
        assert_refused("damaged.png", MAX_SIDE, "error: it is ");
        bytes.data[i] ^= 1;
    }
    text_free(&bytes);
    assert_refused("a.png", 1, "it is 2x2, and the limit is 1 pixels a side");
}

#define PUT_HDR(rest)                                                                              \
    put_bytes("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" rest,                              \
              sizeof("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" rest) - 1)

static void hdr_is_read_in_each_encoding(void **state) {
    (void)state;
    PUT_HDR("-Y 2 +X 1\n\x80\x40\x20\x81\x80\0\0\x8A");
    assert_pixels("a.hdr", PICTURE_COLOR, PIXELS_RGBA32F, "512,0,0,1|1,0.5,0.25,1");
    assert_every_cut_refused("a.hdr");
    PUT_HDR("-X 2 +Y 1\n\x80\x40\x20\x81\x80\0\0\x8A");
    assert_pixels("a.hdr", PICTURE_DATA, PIXELS_RGBA32F, "512,0,0,1 1,0.5,0.25,1");
    PUT_HDR("-Y 1 +X 4\n\2\3\4\x88\1\1\1\2\5\5\5\0");
    assert_pixels("a.hdr", PICTURE_DATA, PIXELS_RGBA32F, "2,3,4,1 2,3,4,1 2,3,4,1 0,0,0,1");
    PUT_HDR("-Y 1 +X 8\n\2\2\0\x08\2\1\2\x86\3\x88\4\x88\5\x88\x88");
    assert_pixels("a.hdr", PICTURE_DATA, PIXELS_RGBA32F,
                  "1,4,5,1 2,4,5,1 3,4,5,1 3,4,5,1 3,4,5,1 3,4,5,1 3,4,5,1 3,4,5,1");
    assert_every_cut_refused("a.hdr");
}

static void bad_files_are_refused_with_the_cause(void **state) {
    (void)state;
    PUT_HDR("-Y 1 +X 8\n\2\2\0\x08\x89\1 and more");
    assert_refused("a.hdr", MAX_SIDE, "a run does not fit its row");
    PUT_HDR("-Y 1 +X 99999999999\n");
    assert_refused("a.hdr", MAX_SIDE, "the limit is 16384 pixels a side");
    PUT_HDR("-Y 16384 +X 16384\n");
    assert_refused("a.hdr", MAX_SIDE, "takes 4 GiB, and the limit is 1 GiB");
    PUT_HDR("-Y 0 +X 1\n");
    assert_refused("a.hdr", MAX_SIDE, "it has no pixels");
    assert_refused("missing.png", MAX_SIDE, "No such file");
    assert_refused(".", MAX_SIDE, "a directory");
    put_file("a.png", "");
    assert_refused("a.png", MAX_SIDE, "it is empty");
    put_file("a.png", "<html>");
    assert_refused("a.png", MAX_SIDE, "it is not a Radiance HDR, JPEG or PNG picture");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png_becomes_rgba),
        cmocka_unit_test(colour_is_made_linear_and_data_is_not),
        cmocka_unit_test(a_cut_or_damaged_png_is_refused),
        cmocka_unit_test(hdr_is_read_in_each_encoding),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
