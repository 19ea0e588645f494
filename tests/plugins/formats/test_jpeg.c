// Reading JPEG pictures.
#include "picture_support.h"

#include <jpeglib.h>

enum { BLOCK = 16, WIDTH = 3 * BLOCK, HEIGHT = 2 * BLOCK };

typedef struct {
    J_COLOR_SPACE space;
    bool progressive, big_endian;
    uint8_t orientation;
} Jpeg;

// Six flat blocks, 123 above 456. The first channel is 40 times the block's number.
static void put_jpeg(Jpeg spec) {
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&handlers)};
    jpeg_create_compress(&jpeg);
    FILE *file = fopen("a.jpg", "wb");
    jpeg_stdio_dest(&jpeg, file);
    int channels = spec.space == JCS_GRAYSCALE ? 1 : spec.space == JCS_RGB ? 3 : 4;
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = channels;
    jpeg.in_color_space = spec.space == JCS_YCCK ? JCS_CMYK : spec.space;
    jpeg_set_defaults(&jpeg);
    if (spec.space == JCS_YCCK) jpeg_set_colorspace(&jpeg, JCS_YCCK);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (spec.progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    uint8_t little[32] = "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0";
    uint8_t big[32] = "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1";
    little[24] = big[25] = spec.orientation;
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, spec.big_endian ? big : little, sizeof big);
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t row[WIDTH * 4];
        for (int i = 0; i < WIDTH * channels; i++) {
            int block = 1 + i / channels / BLOCK + 3 * (y / BLOCK);
            row[i] = (uint8_t)(int[]){40 * block, 100, 200, 128}[i % channels];
        }
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(file);
}

static const uint8_t *pixel_from_top(const Pixels *pixels, size_t x, size_t y) {
    return (uint8_t *)pixels->data + 4 * ((pixels->height - 1 - y) * pixels->width + x);
}

static void each_orientation_comes_out_upright(void **state) {
    (void)state;
    // As seen, from the top. 0 and 9 are not valid, and are ignored.
    static const char *const seen[] = {"123|456|",  "123|456|",  "321|654|",  "654|321|",
                                       "456|123|",  "14|25|36|", "41|52|63|", "63|52|41|",
                                       "36|25|14|", "123|456|"};
    for (size_t i = 0; i < 2 * COUNT_OF(seen); i++) {
        put_jpeg((Jpeg){JCS_GRAYSCALE, .big_endian = i % 2, .orientation = (uint8_t)(i / 2)});
        Opened opened = open_picture("a.jpg", PICTURE_COLOR);
        Text blocks = {0};
        for (size_t y = 0; y < opened.pixels->height; y += BLOCK) {
            for (size_t x = 0; x < opened.pixels->width; x += BLOCK)
                text_format(&blocks, "%d", (*pixel_from_top(opened.pixels, x, y) + 20) / 40);
            text_add(&blocks, "|");
        }
        assert_string_equal(blocks.data, seen[i / 2]);
        text_free(&blocks);
        picture_close(opened.picture);
    }
}

static void each_colour_space_becomes_rgba(void **state) {
    (void)state;
    static const struct {
        J_COLOR_SPACE space;
        int rgb[3];
    } cases[] = {{JCS_GRAYSCALE, {40, 40, 40}},
                 {JCS_RGB, {40, 100, 200}},
                 {JCS_CMYK, {20, 50, 100}},
                 {JCS_YCCK, {20, 50, 100}}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        put_jpeg((Jpeg){cases[i / 2].space, .progressive = i % 2});
        Opened opened = open_picture("a.jpg", PICTURE_COLOR);
        assert_int_equal(opened.pixels->format, PIXELS_SRGB8_ALPHA8);
        const uint8_t *pixel = pixel_from_top(opened.pixels, 4, 4);
        for (int c = 0; c < 3; c++) assert_in_range(abs(pixel[c] - cases[i / 2].rgb[c]), 0, 2);
        assert_int_equal(pixel[3], 255);
        picture_close(opened.picture);
    }
}

static void a_cut_damaged_or_large_jpeg_is_refused(void **state) {
    (void)state;
    for (int progressive = 1; progressive >= 0; progressive--) {
        put_jpeg((Jpeg){JCS_RGB, .progressive = progressive});
        assert_every_cut_refused("a.jpg");
    }
    assert_refused("a.jpg", WIDTH - 1, "it is 48x32, and the limit is 47");
    Text bytes = get_file("a.jpg");
    memmove(bytes.data + bytes.length - 22, bytes.data + bytes.length - 2, 2); // The end marker.
    put_bytes("a.jpg", bytes.data, bytes.length);
    assert_refused("a.jpg", MAX_SIDE, "premature end of data segment");
    text_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_orientation_comes_out_upright),
        cmocka_unit_test(each_colour_space_becomes_rgba),
        cmocka_unit_test(a_cut_damaged_or_large_jpeg_is_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
