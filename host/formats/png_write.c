// Saves PNG. It is the one format that the core has, and is written as a plugin's would be.
//
// Every frame of a run may be saved, so each core deflates a band of rows. A band ends on a whole
// byte, which lets the bands be joined into the one stream that a PNG holds.
#include "formats/formats.h"
#include "lib/deflate.h"
#include "lib/parallel.h"

#include <endian.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

// A picture is shared among cores if each gets the first of these. All bands together hold the
// second.
enum { LEAST_SHARE = 1 << 16, PIXELS_AT_ONCE = 1 << 20 };
// PNG's numbers for these.
enum { COLOR_RGB = 2, COLOR_RGBA = 6, FILTER_SUB = 1, INTENT_PERCEPTUAL = 0 };

typedef struct {
    uint32_t width, channels, rows;
    bool is_last;
    uint8_t *pixels; // With four channels, whatever the file has.
    uint8_t *filtered, *deflated;
    uint32_t filtered_size, deflated_size, capacity;
} Band;

typedef ARRAY(Band) Bands;

// The host looks for errors in the stream.
static void write_chunk(FILE *out, const char *type, const void *bytes, uint32_t size) {
    uint32_t check = crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)type, 4), bytes, size);
    fwrite(&(uint32_t){htobe32(size)}, 4, 1, out);
    fwrite(type, 4, 1, out);
    fwrite(bytes, 1, size, out);
    fwrite(&(uint32_t){htobe32(check)}, 4, 1, out);
}

// Writes each pixel as its difference from the one to its left, and returns where the row ends.
static uint8_t *filter_row(const uint8_t *row, size_t width, size_t channels, uint8_t *out) {
    *out++ = FILTER_SUB;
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
    band->filtered_size = (uint32_t)(end - band->filtered);
    band->deflated_size = deflate_bytes(band->filtered, band->filtered_size,
                                        band->is_last ? DEFLATE_LAST_PIECE : DEFLATE_PIECE,
                                        band->deflated, band->capacity);
    if (!band->deflated_size) abort(); // The capacity holds even noise.
}

// One for each core.
static Bands make_bands(const motes_picture_out *out) {
    size_t count = parallel_shares((size_t)out->width * out->height, LEAST_SHARE);
    Band band = {out->width, out->format == MOTES_IMAGE_CUTOUT ? 4 : 3};
    band.rows = (uint32_t)CLAMP(PIXELS_AT_ONCE / count / MAX(out->width, 1), 1,
                                (out->height + count - 1) / count);
    uint32_t size = (4 * out->width + 2) * band.rows;
    band.capacity = size + size / 8 + 1024;
    Bands bands = {0};
    while (bands.count < count) {
        band.pixels = memory_new(size);
        band.filtered = memory_new(size);
        band.deflated = memory_new(band.capacity);
        array_push(&bands, band);
    }
    return bands;
}

static void write_rows(FILE *file, motes_picture_out *out, const Bands *bands) {
    write_chunk(file, "IDAT", (const uint8_t[]){0x78, 0x01}, 2); // The header of a zlib stream.
    uint32_t checksum = 1;
    size_t stride = 4 * (size_t)out->width;
    for (uint32_t left = out->height; left && !ferror(file);) {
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
            write_chunk(file, "IDAT", band->deflated, band->deflated_size);
            checksum = isal_adler32(checksum, band->filtered, band->filtered_size);
        }
    }
    write_chunk(file, "IDAT", &(uint32_t){htobe32(checksum)}, 4);
}

static int write_picture(motes_file *file, motes_picture_out *out) {
    struct __attribute__((packed)) {
        uint32_t width, height;
        uint8_t bits, color, compression, filter, interlace;
    } header = {htobe32(out->width), htobe32(out->height), 8,
                out->format == MOTES_IMAGE_CUTOUT ? COLOR_RGBA : COLOR_RGB};
    fputs("\x89PNG\r\n\x1a\n", file->stream);
    write_chunk(file->stream, "IHDR", &header, sizeof header);
    write_chunk(file->stream, "sRGB", &(uint8_t){INTENT_PERCEPTUAL}, 1);
    Bands bands = make_bands(out);
    write_rows(file->stream, out, &bands);
    write_chunk(file->stream, "IEND", "", 0);
    array_each (band, &bands) {
        free(band->pixels);
        free(band->filtered);
        free(band->deflated);
    }
    array_free(&bands);
    return 1;
}

const Format png_format = {{.extensions = ".png",
                            .description = "PNG",
                            .traits = MOTES_FORMAT_WRITES_IN_PARALLEL,
                            .write_picture = write_picture}};
