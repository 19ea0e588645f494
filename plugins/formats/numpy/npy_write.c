// Writes NumPy's .npy format: a structured array with a member for each member of the struct.
#include "numpy/npy.h"

#include <string.h>

// Describes the struct's member that starts at `first`. Returns the field after its last item,
// whose name holds the highest index on each axis.
static const Field *describe_member(Text *out, const Field *first, const Field *end, bool with_id) {
    static const char *const types[] = {[SCALAR_FLOAT] = "<f4",
                                        [SCALAR_INT] = "<i4",
                                        [SCALAR_UINT] = "<u4",
                                        [SCALAR_BOOL] = "|b1",
                                        [SCALAR_DOUBLE] = "<f8"};
    char *name = string_before(first->name, "[");
    const Field *last = first;
    while (last + 1 < end && field_belongs_to(last + 1, name)) last++;
    text_format(out, "('%s%s', '%s', (", with_id && string_is(name, "id") ? "p." : "", name,
                types[first->type.scalar]);
    for (const char *index = last->name; (index = strchr(index, '[')); index++)
        text_format(out, "%lu,", strtoul(index + 1, NULL, 10) + 1);
    if (first->type.width > 1) text_format(out, "%u,", first->type.width);
    text_add(out, ")), ");
    free(name);
    return last + 1;
}

static void write_header(FILE *out, const Layout *layout, uint32_t count, const uint32_t *grid) {
    Text text = {0};
    text_format(&text, "{'descr': [%s", grid ? "" : "('id', '<u4'), ");
    const Field *end = layout->fields + layout->count;
    for (const Field *field = layout->fields; field < end;)
        field = describe_member(&text, field, end, !grid);
    text_add(&text, "], 'fortran_order': False, 'shape': ");
    if (grid)
        text_format(&text, "(%u, %u, %u), }", grid[2], grid[1], grid[0]);
    else
        text_format(&text, "(%u,), }", count);
    // With the ten bytes before it, the header is a multiple of 64 bytes long.
    text_format(&text, "%*s", (int)(64 - (text.length + 10) % 64), "\n");
    fwrite("\x93NUMPY\1\0", 8, 1, out);
    fwrite(&(uint16_t){(uint16_t)text.length}, 2, 1, out);
    fputs(text.data, out);
    text_free(&text);
}

int npy_write(motes_file *file, motes_rows_out *rows) {
    FILE *out = file->stream;
    const uint32_t *grid = rows->cells[0] ? rows->cells : NULL;
    Layout fields, *layout = &fields;
    bridge_layout(rows->fields, rows->field_count, layout);
    const size_t words = layout->words;
    uint8_t sizes[LAYOUT_MAX_WORDS] = {0}; // How many of each word's bytes are kept.
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++)
        memset(sizes + field->offset, field->type.scalar == SCALAR_BOOL ? 1 : sizeof(Word),
               type_words(field->type));
    bool has_bools = memchr(sizes, 1, words);
    write_header(out, layout, rows->count, grid);
    uint8_t *bytes = memory_new(sizeof(Word) * (words + 1) * rows->batch);
    Batches batch = {rows};
    while (batches_next(&batch)) {
        uint8_t *to = bytes;
        const Word *from = batch.words;
        for (uint32_t id = batch.first, end = id + batch.count; id < end; id++) {
            if (!grid) to = mempcpy(to, &(uint32_t){rows_id(rows, id)}, sizeof id);
            if (!has_bools) to = mempcpy(to, from, words * sizeof(Word));
            for (size_t word = 0; has_bools && word < words; to += sizes[word++])
                memcpy(to, from + word, sizeof(Word));
            from += words;
        }
        fwrite(bytes, 1, (size_t)(to - bytes), out);
    }
    free(bytes);
    return 1;
}
