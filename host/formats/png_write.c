// Saves PNG. It is the one format that the core has, and is written as a plugin's would be.
//
// Every frame of a run may be saved, so each core deflates a band of rows. A band ends on a whole
// byte, which lets the bands be joined into the one stream that a PNG holds.
#include "formats/formats.h"
#include "lib/parallel.h"

#include <errno.h>
#include <png.h>
#include <zlib.h>

// A picture is shared among cores if each gets the first of these. All bands together hold the
// second.
enum { LEAST_SHARE = 1 << 16, PIXELS_AT_ONCE = 1 << 19 };

typedef struct {
    uint32_t width, channels, rows;
    bool is_last;
    uint8_t *pixels; // With four channels, whatever the file has.
    uint8_t *filtered, *deflated;
    size_t filtered_size, capacity;
    z_stream stream;
    uLong checksum; // Of the filtered bytes.
} Band;

typedef ARRAY(Band) Bands;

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

// Writes each pixel as its difference from the one to its left, and returns where the row ends.
static uint8_t *filter_row(const uint8_t *row, size_t width, size_t channels, uint8_t *out) {
    *out++ = PNG_FILTER_VALUE_SUB;
    memcpy(out, row, 4);
    // With three channels, the next pixel overwrites the fourth byte.
    for (size_t x = 1; x < width; x++) {
        uint8_t difference[4];
        for (size_t c = 0; c < 4; c++)
            difference[c] = (uint8_t)(row[4 * x + c] - row[4 * x + c - 4]);
        memcpy(out + channels * x, difference, 4);
    }
    return out + channels * width;
}

static void deflate_band(void *item) {
    Band *band = item;
    uint8_t *end = band->filtered;
    for (size_t y = 0; y < band->rows; y++)
        end = filter_row(band->pixels + 4 * y * band->width, band->width, band->channels, end);
    band->filtered_size = (size_t)(end - band->filtered);
    band->checksum = adler32_z(1, band->filtered, band->filtered_size);
    z_stream *stream = &band->stream;
    deflateReset(stream);
    stream->next_in = band->filtered;
    stream->avail_in = (uInt)band->filtered_size;
    stream->next_out = band->deflated;
    stream->avail_out = (uInt)band->capacity;
    deflate(stream, band->is_last ? Z_FINISH : Z_SYNC_FLUSH);
}

// One for each core.
static Bands make_bands(const motes_picture_out *out) {
    size_t count = parallel_shares((size_t)out->width * out->height, LEAST_SHARE);
    Band band = {out->width, out->format == MOTES_IMAGE_CUTOUT ? 4 : 3};
    band.rows = (uint32_t)CLAMP(PIXELS_AT_ONCE / count / MAX(out->width, 1), 1,
                                (out->height + count - 1) / count);
    size_t size = (4 * (size_t)out->width + 2) * band.rows;
    band.capacity = deflateBound(NULL, size) + 16;
    Bands bands = {0};
    while (bands.count < count) {
        band.pixels = memory_new(size);
        band.filtered = memory_new(size);
        band.deflated = memory_new(band.capacity);
        array_push(&bands, band);
    }
    // Differences seldom repeat except in runs, so deflate is told to look for nothing else.
    array_each (each, &bands)
        if (deflateInit2(&each->stream, 1, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK)
            abort(); // Out of memory.
    return bands;
}

static void write_data(png_structp png, const uint8_t *bytes, size_t size) {
    png_write_chunk(png, (png_const_bytep) "IDAT", bytes, size);
}

static void write_rows(png_structp png, motes_picture_out *out, const Bands *bands) {
    write_data(png, (const uint8_t[]){0x78, 0x01}, 2); // The header of a zlib stream.
    uLong checksum = 1;
    size_t stride = 4 * (size_t)out->width;
    for (uint32_t left = out->height; left;) {
        size_t count = 0;
        while (left && count < bands->count) {
            Band *band = &bands->items[count++];
            band->rows = MIN(band->rows, left);
            left -= band->rows;
            band->is_last = !left;
            for (size_t y = 0; y < band->rows; y++)
                memcpy(band->pixels + y * stride, out->next_row(out), stride);
        }
        parallel_each(deflate_band, bands->items, count, sizeof(Band));
        for (const Band *band = bands->items; band < bands->items + count; band++) {
            write_data(png, band->deflated, band->stream.total_out);
            checksum = adler32_combine(checksum, band->checksum, (z_off_t)band->filtered_size);
        }
    }
    uint8_t trailer[4];
    png_save_uint_32(trailer, (png_uint_32)checksum);
    write_data(png, trailer, sizeof trailer);
}

static int encode(png_structp png, png_infop info, FILE *stream, motes_picture_out *out,
                  const Bands *bands) {
    if (setjmp(png_jmpbuf(png))) return 0;
    png_init_io(png, stream);
    png_set_IHDR(png, info, out->width, out->height, 8,
                 out->format == MOTES_IMAGE_CUTOUT ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    write_rows(png, out, bands);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return 1;
}

static int write_picture(motes_file *file, motes_picture_out *out) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, file, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    Bands bands = make_bands(out);
    int ok = info ? encode(png, info, file->stream, out, &bands)
                  : (file->fail)(file, 0, "cannot write it: libpng did not start");
    png_destroy_write_struct(&png, &info);
    array_each (band, &bands) {
        deflateEnd(&band->stream);
        free(band->pixels);
        free(band->filtered);
        free(band->deflated);
    }
    array_free(&bands);
    return ok;
}

const Format png_format = {
    {.extensions = ".png", .description = "PNG", .write_picture = write_picture}};
