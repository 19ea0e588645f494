#include "text/csv.h"

#include "lib/parallel.h"

#include <string.h>
#include <strings.h>

enum { CELL_LINE_LIMIT = 64 }; // Lines that quotes may join into one row.
enum { FEWEST_CELLS_FOR_A_THREAD = 32768 };

void csv_free(void *csv) {
    Csv *table = csv;
    csv_row_free(&table->row);
    text_free(&table->joined);
    array_free(&table->bookmarks);
    free(table);
}

static bool join_quoted_lines(Lines *lines, Csv *csv, Error *error) {
    int start = lines->place.number;
    csv->joined.length = 0;
    text_add(&csv->joined, lines->text.data);
    for (int i = 0; i < CELL_LINE_LIMIT && csv->joined.length < LINE_LIMIT; i++) {
        if (!lines_next(lines, error)) break;
        text_format(&csv->joined, "\n%s", lines->text.data);
        csv_split(&csv->row, csv->joined.data, csv->header.delimiter);
        if (!csv->row.unclosed) return true;
    }
    if (lines->failed) return false;
    return fail_at(error, lines->path, start, "a quote opens here and never closes");
}

static bool check_width(const Lines *lines, const Csv *csv, Error *error) {
    size_t columns = csv->header.columns;
    bool too_many = csv->row.filled > columns;
    // Between blanks, an empty cell cannot be seen.
    size_t cells = csv->header.delimiter == ' ' ? csv->row.filled : csv->row.cells.count;
    if (!too_many && cells >= columns) return true;
    return lines_fail(lines, error, "this row has %zu cell%s, but the %s has %zu%s",
                      csv->row.filled, csv->row.filled == 1 ? "" : "s",
                      csv->header.line ? "header" : "first row", columns,
                      too_many && csv->header.delimiter == ','
                          ? "; if numbers have a decimal comma, separate cells with semicolons"
                      : csv->header.line ? "; if the header is wrong, " COLUMNS_OFFER
                                         : "");
}

// A label such as #ff8800 looks just like a row that has been commented out.
static bool check_comment(const Lines *lines, Csv *csv, const char *comment, Error *error) {
    if (!csv->first_column_unused || strchr(" \t", *comment)) return true;
    csv_split(&csv->row, comment, csv->header.delimiter);
    if (csv->row.cells.count < csv->header.columns || csv_count_numbers(&csv->row) < 2) return true;
    return lines_fail(lines, error,
                      "this line starts with #, so it could be a row or a comment; put its first "
                      "cell in double quotes, or a space after the #");
}

static bool check_count(const Lines *lines, Csv *csv, Error *error) {
    if (!csv->header.has_count) return true;
    if (!csv->rows_left)
        return lines_fail(lines, error, "this row is one more than the count above the rows");
    csv->rows_left--;
    return true;
}

// For a row that has been split: takes in the rest of any quoted cell, and checks the result.
static bool finish_row(Lines *lines, Csv *csv, Error *error) {
    if (csv->row.unclosed && !join_quoted_lines(lines, csv, error)) return false;
    if (!check_width(lines, csv, error)) return false;
    return check_count(lines, csv, error);
}

bool csv_next_row(Lines *lines, Csv *csv, Error *error) {
    const CsvHeader *header = &csv->header;
    if (csv->cells_left) {
        csv->row.cells.items[0] = csv->row.cells.items[header->columns - csv->cells_left--];
        return true;
    }
    while ((csv->rows_left || !header->has_atoms) && lines_next(lines, error)) {
        if (header->has_count && !csv->rows_left && csv_count(lines->text.data, &csv->rows_left))
            continue;
        const char *comment = csv_comment(lines->text.data);
        if (comment) {
            lines->failed = !check_comment(lines, csv, comment, error);
            if (lines->failed) return false;
            continue;
        }
        csv_split(&csv->row, lines->text.data, csv->header.delimiter);
        if (!csv->row.filled && !csv->row.unclosed) continue;
        lines->failed = !finish_row(lines, csv, error);
        if (csv->is_matrix) csv->cells_left = header->columns - 1;
        return !lines->failed;
    }
    if (csv->rows_left && !lines->failed) {
        lines_fail(lines, error, "it ends %ju rows short of its count", (uintmax_t)csv->rows_left);
        lines->failed = true;
    }
    return false;
}

void csv_go_to_rows(Lines *lines, Csv *csv) {
    lines->place = csv->header.data;
    csv->rows_left = csv->header.has_count ? csv->header.count : 0;
}

// Among atoms, NA is sodium.
bool csv_lacks_value(const Csv *csv, const ValueSource *source) {
    return csv_is_gap(csv->row.cells.items[source->column]) &&
           csv->header.kinds[source->column] != 'S';
}

// Extended XYZ has labels for elements, and T and F. Python, R and Excel spell those out.
static bool read_cell(Csv *csv, ValueSource *source, double *value) {
    char *cell = csv->row.cells.items[source->column], kind = csv->header.kinds[source->column];
    if (csv_number(cell, value)) {
        if (value_underflowed(cell, *value)) value_count_tiny(source);
        if (csv->header.scaled[0]) lammps_unscale(&csv->header, &csv->row, source->column, value);
        return true;
    }
    if (source->scalar != SCALAR_BOOL && kind != 'L') {
        *value = kind == 'S' ? element_of_label(cell, csv->has_labels) : ELEMENT_UNKNOWN;
        return *value >= 0;
    }
    *value = !strcasecmp(cell, "true") || string_is(cell, "T");
    return *value != 0 || !strcasecmp(cell, "false") || string_is(cell, "F");
}

bool csv_fail_cell(const PointReader *reader, const Lines *lines, const Csv *csv,
                   const ValueSource *source, Error *error) {
    const char *name = reader->names.items[source->column];
    const char *cell = csv->row.cells.items[source->column];
    if (!*cell)
        return lines_fail(lines, error, "the cell in column '%s' is empty; fill it in", name);
    if (csv->header.kinds[source->column] == 'S' &&
        element_of_label(cell, csv->has_labels) == ELEMENT_AMBIGUOUS)
        return lines_fail(lines, error,
                          "the label '%.60s' is ambiguous: its element could have one letter or "
                          "two; write the symbol, as in C or Ca, or skip the column with --columns",
                          cell);
    return lines_fail(lines, error, "column '%s' needs %s%s, not '%.60s'", name,
                      csv->header.kinds[source->column] == 'S' ? "an element's symbol or " : "",
                      value_expected(source), cell);
}

// The rows of a batch that one thread reads.
typedef struct {
    PointReader *reader;
    uint32_t first, end;
    Word *out;
    Error error;
} Share;

static bool read_values(Share *share, Lines *lines, Csv *csv) {
    PointReader *reader = share->reader;
    const Field *gaps = layout_find(&reader->map.layout, MOTES_FIELD_GAPS);
    size_t words = reader->map.layout.words;
    for (uint32_t i = share->first - share->first % csv->spacing; i < share->end; i++) {
        if (i % csv->spacing == 0) {
            lines->place = csv->bookmarks.items[i / csv->spacing].place;
            csv->rows_left = csv->bookmarks.items[i / csv->spacing].rows_left;
        }
        if (!csv_next_row(lines, csv, &share->error)) {
            if (lines->failed) return false;
            return lines_fail(lines, &share->error, "the file changed while it was being read");
        }
        if (i < share->first) continue;
        Word *out = memset(share->out + (i - share->first) * words, 0, words * sizeof(Word));
        for (size_t word = 0; word < words; word++) {
            ValueSource *source = &reader->map.sources[word];
            double value = 0;
            if (source->column < 0) continue;
            if (gaps && csv_lacks_value(csv, source))
                out[gaps->offset + word / 32].u |= 1U << word % 32;
            else if (!read_cell(csv, source, &value) || !value_convert(source, value, &out[word]))
                return csv_fail_cell(reader, lines, csv, source, &share->error);
        }
    }
    return true;
}

// Each thread has a place in the file and buffers of its own, and borrows the rest.
static void read_share(void *argument) {
    Share *share = argument;
    Lines lines = {share->reader->lines.path, share->reader->lines.stream};
    Csv csv = *(Csv *)share->reader->state;
    csv.row = (CsvRow){0};
    csv.joined = (Text){0};
    csv.cells_left = 0;
    read_values(share, &lines, &csv);
    text_free(&lines.text);
    csv_row_free(&csv.row);
    text_free(&csv.joined);
}

bool csv_read_rows(PointReader *reader, uint32_t first, uint32_t count, Word *out, Error *error) {
    size_t words = reader->map.layout.words;
    size_t threads = parallel_shares(count * words, FEWEST_CELLS_FOR_A_THREAD);
    Share *shares = memory_new(threads * sizeof *shares);
    for (size_t i = 0; i < threads; i++) {
        Share *share = &shares[i];
        share->reader = reader;
        share->first = first + (uint32_t)(count * i / threads);
        share->end = first + (uint32_t)(count * (i + 1) / threads);
        share->out = out + (share->first - first) * words;
    }
    parallel_each(read_share, shares, threads, sizeof *shares);
    // Only the first fault in the file is reported.
    bool ok = true;
    for (Share *share = shares; share < shares + threads; share++) {
        if (ok) error_merge(error, &share->error);
        ok = ok && !share->error.count;
    }
    free(shares);
    return ok;
}
