// Reads JPEG pictures with libjpeg-turbo.
#include "pictures/bitmap.h"

#include <jerror.h>
#include <jpeglib.h>
#include <setjmp.h>
#include <string.h>

// A progressive picture has about ten scans. Each can cost a whole decoding for a few bytes of
// file.
enum { SCAN_LIMIT = 100 };

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    struct jpeg_progress_mgr progress;
    jmp_buf failed;
    char message[JMSG_LENGTH_MAX];
} Reading;

static void on_error(j_common_ptr jpeg) {
    Reading *reading = jpeg->client_data;
    jpeg->err->format_message(jpeg, reading->message);
    longjmp(reading->failed, 1);
}

// libjpeg only warns of missing or corrupt data, and fills the gap with grey. So a warning is an
// error, unless it is about an oddity of the header that changes no pixel.
static void on_message(j_common_ptr jpeg, int level) {
    const Reading *reading = jpeg->client_data;
    int code = jpeg->err->msg_code;
    bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
                    (code == JWRN_EXTRANEOUS_DATA && !reading->jpeg.input_scan_number);
    if (level < 0 && !harmless) on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    Reading *reading = jpeg->client_data;
    if (reading->jpeg.input_scan_number <= SCAN_LIMIT) return;
    snprintf(reading->message, sizeof reading->message, "it has more than %d scans", SCAN_LIMIT);
    longjmp(reading->failed, 1);
}

// Without a colour profile this is only an estimate. Files hold 255 for no ink, as Photoshop does.
static void cmyk_to_rgba(uint8_t *pixel, size_t count) {
    for (; count--; pixel += 4) {
        for (int c = 0; c < 3; c++) pixel[c] = (uint8_t)((pixel[c] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static bool decode(Reading *reading, FILE *file, Bitmap *bitmap, Error *error) {
    static const char exif[6] = "Exif\0";
    if (setjmp(reading->failed))
        return bitmap_fail(reading->handlers.msg_code == JWRN_JPEG_EOF, reading->message, error);
    j_decompress_ptr jpeg = &reading->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reading->progress;
    jpeg_stdio_src(jpeg, file);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length > sizeof exif && memcmp(marker->data, exif, sizeof exif) == 0)
            bitmap_read_exif(bitmap, marker->data + sizeof exif, marker->data_length - sizeof exif);
    bitmap->width = jpeg->image_width;
    bitmap->height = jpeg->image_height;
    bitmap->format = BITMAP_RGBA8;
    if (!bitmap_allocate(bitmap, error)) return false;

    bool is_cmyk = jpeg->out_color_space == JCS_CMYK;
    if (!is_cmyk) jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    for (uint32_t y = 0; y < bitmap->height; y++) {
        JSAMPROW row = bitmap_row(bitmap, y);
        jpeg_read_scanlines(jpeg, &row, 1);
        if (is_cmyk) cmyk_to_rgba(row, bitmap->width);
    }
    jpeg_finish_decompress(jpeg);
    return true;
}

static bool read_bitmap(FILE *file, Bitmap *bitmap, Error *error) {
    Reading reading = {.progress.progress_monitor = on_progress};
    reading.jpeg.client_data = &reading;
    reading.jpeg.err = jpeg_std_error(&reading.handlers);
    reading.handlers.error_exit = on_error;
    reading.handlers.emit_message = on_message;
    bool ok = decode(&reading, file, bitmap, error);
    jpeg_destroy_decompress(&reading.jpeg);
    return ok;
}

static int open_picture(motes_file *file, motes_picture_in *picture) {
    return bitmap_open(read_bitmap, file, picture);
}

MOTES_FORMAT(.extensions = ".jpg .jpeg", .description = "JPEG", .signature = "\xFF\xD8\xFF",
             .open_picture = open_picture);
