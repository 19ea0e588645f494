// Writes OpenEXR a row at a time, so that a poster needs no copy in memory: half floats, RGBA, with
// each row deflated.
#include "lib/memory.h"

#include <motes/format.h>
#include <stdbool.h>
#include <string.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "OpenEXR's numbers are little-endian");

enum { MAGIC = 20000630, VERSION = 2, TYPE_HALF = 1, DEFLATE_EACH_ROW = 2, PIXEL_SIZE = 8 };

typedef struct {
    FILE *stream;
    uint32_t width, row;
    uint64_t *table;                   // Where each row is in the file.
    uint8_t *planes, *deltas, *packed; // One row, at each stage on its way out.
} ExrWriter;

static void write_attribute(FILE *stream, const char *name, const char *type, const void *value,
                            uint32_t size) {
    fwrite(name, strlen(name) + 1, 1, stream);
    fwrite(type, strlen(type) + 1, 1, stream);
    fwrite(&size, sizeof size, 1, stream);
    fwrite(value, size, 1, stream);
}

static void write_header(FILE *stream, uint32_t width, uint32_t height) {
    // Each is a name, a type, four bytes of flags, and its spacing in x and y. A zero ends the
    // list.
    uint8_t channels[4 * 18 + 1] = {0};
    for (size_t c = 0; c < 4; c++) {
        uint8_t channel[18] = {(uint8_t) "ABGR"[c], [2] = TYPE_HALF, [10] = 1, [14] = 1};
        memcpy(channels + c * sizeof channel, channel, sizeof channel);
    }
    uint32_t window[4] = {0, 0, width - 1, height - 1};
    fwrite((uint32_t[]){MAGIC, VERSION}, sizeof(uint32_t), 2, stream);
    write_attribute(stream, "channels", "chlist", channels, sizeof channels);
    write_attribute(stream, "compression", "compression", &(uint8_t){DEFLATE_EACH_ROW}, 1);
    write_attribute(stream, "dataWindow", "box2i", window, sizeof window);
    write_attribute(stream, "displayWindow", "box2i", window, sizeof window);
    write_attribute(stream, "lineOrder", "lineOrder", &(uint8_t){0}, 1);
    write_attribute(stream, "pixelAspectRatio", "float", &(float){1}, 4);
    write_attribute(stream, "screenWindowCenter", "v2f", (float[2]){0}, 8);
    write_attribute(stream, "screenWindowWidth", "float", &(float){1}, 4);
    fputc(0, stream);
}

// The format keeps a row's channels apart, in order of name. What it deflates is all their low
// bytes and then all their high ones, each as the difference from the one before.
static void arrange_row(ExrWriter *writer, const uint8_t *pixels) {
    size_t width = writer->width, size = width * PIXEL_SIZE;
    for (size_t c = 0; c < 4; c++)
        for (size_t x = 0; x < width; x++)
            memcpy(writer->planes + 2 * (c * width + x), pixels + x * PIXEL_SIZE + 2 * (3 - c), 2);
    uint8_t last = 128;
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = writer->planes[i < size / 2 ? 2 * i : 2 * i - size + 1];
        writer->deltas[i] = (uint8_t)(byte - last + 128);
        last = byte;
    }
}

static void add_row(ExrWriter *writer, const uint8_t *pixels) {
    FILE *stream = writer->stream;
    arrange_row(writer, pixels);
    // A row that would not shrink is stored as it is, which a reader can tell from its size.
    uLongf size = (uLongf)writer->width * PIXEL_SIZE, packed_size = size - 1;
    bool shrank = compress2(writer->packed, &packed_size, writer->deltas, size, 1) == Z_OK;
    if (shrank) size = packed_size;
    writer->table[writer->row] = (uint64_t)ftello(stream);
    fwrite((uint32_t[]){writer->row, (uint32_t)size}, sizeof(uint32_t), 2, stream);
    fwrite(shrank ? writer->packed : writer->planes, size, 1, stream);
}

static int write_picture(motes_file *file, motes_picture_out *out) {
    FILE *stream = file->stream;
    write_header(stream, out->width, out->height);
    size_t size = (size_t)out->width * PIXEL_SIZE;
    ExrWriter writer = {.stream = stream,
                        .width = out->width,
                        .table = memory_new(out->height * sizeof(uint64_t)),
                        .planes = memory_new(size),
                        .deltas = memory_new(size),
                        .packed = memory_new(size)};
    off_t table_start = ftello(stream);
    fwrite(writer.table, sizeof(uint64_t), out->height, stream);
    for (; writer.row < out->height; writer.row++) add_row(&writer, out->next_row(out));
    if (fseeko(stream, table_start, SEEK_SET) == 0)
        fwrite(writer.table, sizeof(uint64_t), out->height, stream);
    free(writer.table);
    free(writer.planes);
    free(writer.deltas);
    free(writer.packed);
    return 1;
}

MOTES_FORMAT(.extensions = ".exr", .description = "OpenEXR", .traits = MOTES_FORMAT_IS_LINEAR,
             .write_picture = write_picture);
