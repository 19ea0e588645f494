#include "lib/srgb.h"
#include "ply/ply.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Fine enough that every 8-bit colour that was loaded is saved as it was.
enum { LEVELS = 1 << 14, CHUNK_BYTES = 2 << 20 };

typedef struct {
    Column columns[LAYOUT_MAX_WORDS];
    uint32_t column_count, words;
    uint32_t order[LAYOUT_MAX_WORDS]; // The row's words, as the file has them.
    const Field *color;               // Written twice: exactly, and as bytes for viewers.
    bool in_order;                    // The columns are in the order of a row's words.
    uint8_t srgb[LEVELS];             // By linear level.
    uint8_t chunk[CHUNK_BYTES];
} Writer;

static void write_header(FILE *out, const Writer *writer, uint32_t count) {
    fprintf(out,
            "ply\nformat binary_little_endian 1.0\ncomment Written by motes\n"
            "element vertex %" PRIu32 "\n",
            count);
    for (const Column *column = writer->columns; column < writer->columns + writer->column_count;
         column++) {
        Scalar scalar = column->scalar == SCALAR_BOOL ? SCALAR_UINT : column->scalar;
        fprintf(out, "property %s %s\n", scalar_name(scalar), column->name);
    }
    // uint8 is uchar by its other name: meshio reads "uchar" as signed.
    if (writer->color)
        fputs("property uint8 red\nproperty uint8 green\nproperty uint8 blue\n", out);
    fputs("end_header\n", out);
}

// Clamps the float's bits as an integer, which needs no branch. Positive floats sort as their bits.
static inline uint8_t color_byte(const uint8_t *srgb, Word linear) {
    const int32_t one = 0x3f800000, infinity = 0x7f800000;
    int32_t bits = linear.i & -(linear.u <= (uint32_t)infinity); // Below zero or NaN is black.
    Word level = {.i = MIN(bits, one)};
    return srgb[(int)(level.f * (LEVELS - 1) + 0.5F)];
}

static void write_rows(FILE *out, Writer *writer, const Word *row, size_t count) {
    // Locals, since a store through `to` could otherwise be to any of the writer's members.
    const size_t words = writer->words, size = words * sizeof(Word);
    const bool in_order = writer->in_order, has_color = writer->color;
    const size_t color = has_color ? writer->color->offset : 0, stride = size + (has_color ? 3 : 0);
    if (in_order && !has_color) {
        fwrite(row, size, count, out);
        return;
    }
    while (count) {
        size_t some = MIN(count, CHUNK_BYTES / stride);
        uint8_t *to = writer->chunk;
        for (size_t i = 0; i < some; i++, row += words, to += stride) {
            if (in_order) memcpy(to, row, size);
            for (size_t c = 0; !in_order && c < words; c++)
                memcpy(to + c * sizeof(Word), &row[writer->order[c]], sizeof(Word));
            if (!has_color) continue;
            to[size] = color_byte(writer->srgb, row[color]);
            to[size + 1] = color_byte(writer->srgb, row[color + 1]);
            to[size + 2] = color_byte(writer->srgb, row[color + 2]);
        }
        fwrite(writer->chunk, stride, some, out);
        count -= some;
    }
}

int ply_write(motes_file *file, motes_rows_out *rows) {
    FILE *out = file->stream;
    Layout fields, *layout = &fields;
    bridge_layout(rows->fields, rows->field_count, layout);
    static const char *const colors[] = {"red", "green", "blue", NULL}, *const nothing[] = {NULL};
    Writer *writer = memory_new(sizeof *writer);
    writer->words = layout->words;
    writer->color = columns_color_field(layout);
    writer->column_count = columns_name(layout, writer->color ? colors : nothing, writer->columns);
    writer->in_order = true;
    for (uint32_t i = 0, word = 0; i < writer->column_count; i++) {
        const Column *column = &writer->columns[i];
        writer->in_order &= column->word == word;
        for (uint32_t half = 0; half < scalar_words(column->scalar); half++)
            writer->order[word++] = column->word + half;
    }
    for (int i = 0; writer->color && i < LEVELS; i++)
        writer->srgb[i] = (uint8_t)lround(255 * srgb_from_linear(i / (LEVELS - 1.0)));

    write_header(out, writer, rows->count);
    Batches batch = {rows};
    while (batches_next(&batch)) write_rows(out, writer, batch.words, batch.count);
    free(writer);
    return 1;
}
