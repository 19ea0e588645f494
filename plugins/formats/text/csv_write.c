#include "common/decimal.h"
#include "text/csv.h"

#include <string.h>

static double double_at(const Word *words) {
    double value = 0;
    memcpy(&value, words, sizeof value);
    return value;
}

void csv_write_values(FILE *out, char delimiter, const Word *row, const Column *columns,
                      uint32_t count) {
    char line[(LAYOUT_MAX_WORDS + 1) * DECIMAL_ROOM], *end = line;
    for (const Column *column = columns; column < columns + count; column++) {
        Word word = row[column->word];
        *end++ = delimiter;
        // Nine digits tell any two floats apart, even for a reader that goes by way of a double.
        if (column->scalar == SCALAR_FLOAT)
            end = decimal_write_float(end, word.f);
        else if (column->scalar == SCALAR_DOUBLE)
            end += sprintf(end, "%.17g", double_at(row + column->word));
        else
            end = decimal_write_whole(end, column->scalar == SCALAR_INT ? (int64_t)word.i : word.u);
    }
    *end++ = '\n';
    fwrite_unlocked(line, 1, (size_t)(end - line), out);
}

static void write_whole(FILE *out, uint32_t number) {
    char text[DECIMAL_ROOM];
    fwrite_unlocked(text, 1, (size_t)(decimal_write_whole(text, number) - text), out);
}

int csv_write(motes_file *file, motes_rows_out *rows) {
    FILE *out = file->stream;
    const uint32_t *grid = rows->cells[0] ? rows->cells : NULL;
    Layout fields, *layout = &fields;
    bridge_layout(rows->fields, rows->field_count, layout);
    uint32_t words = layout->words;
    Column columns[LAYOUT_MAX_WORDS];
    uint32_t count = columns_name_table(layout, grid, columns);
    fputs(grid ? "i,j,k" : "id", out);
    for (uint32_t i = 0; i < count; i++) fprintf(out, ",%s", columns[i].name);
    fputc('\n', out);

    Batches batch = {rows};
    while (batches_next(&batch)) {
        for (uint32_t i = 0, id = batch.first; i < batch.count; i++, id++) {
            if (grid)
                fprintf(out, "%u,%u,%u", id % grid[0], id / grid[0] % grid[1],
                        id / grid[0] / grid[1]);
            else
                write_whole(out, rows_id(rows, id));
            csv_write_values(out, ',', batch.words + (size_t)i * words, columns, count);
        }
    }
    return 1;
}
