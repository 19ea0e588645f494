#include "text/csv.h"

#include <string.h>
#include <strings.h>

// Lines above the header, other than comments and blank ones; and comments that may be the header.
enum { TITLE_LIMIT = 200, COMMENTS_KEPT = 16 };

typedef struct {
    PointReader *reader;
    Lines *lines;
    CsvHeader *header;
    CsvRow row;
    // Tried in order. Comma and space come last, since they may be a decimal mark and padding.
    char delimiters[5];
    // The latest title line and comment lines before the rows, newest first.
    Pair title, comments[COMMENTS_KEPT];
} HeaderSearch;

// A test of `search->row`.
typedef bool Test(HeaderSearch *search);

static void remember(Pair *slot, const char *text, int line) {
    string_replace(&slot->value, text);
    slot->line = line;
}

static void remember_comment(HeaderSearch *search, const char *text) {
    for (int i = COMMENTS_KEPT - 1; i > 0; i--) SWAP(search->comments[i], search->comments[i - 1]);
    // A label such as "Columns:" is not the name of a column.
    const char *label_end = strstr(text, ": ");
    remember(search->comments, label_end ? label_end + 1 : text, search->lines->place.number);
}

static bool is_header(HeaderSearch *search) {
    const PointReader *reader = search->reader;
    Strings cells = {.items = search->row.cells.items};
    cells.count = MIN(search->row.filled, COLUMN_LIMIT);
    if (reader->in->columns) return false;
    if (!reader->in->is_update) return cells.count >= 2 && columns_have_position(&cells);
    // A lone name is a header only if no other delimiter could split it.
    return (cells.count >= 2 || (cells.count && !strpbrk(cells.items[0], ",;\t "))) &&
           columns_count_used(&cells, &reader->wanted, reader->in->cells[0]);
}

static bool is_header_of_rows(HeaderSearch *search) {
    return search->row.filled == search->header->columns && is_header(search);
}

// With --columns: how many of the cells that are used hold a number, and how many some other text.
static size_t count_used_numbers(HeaderSearch *search, size_t *others) {
    const PointReader *reader = search->reader;
    size_t numbers = 0;
    for (size_t i = 0; i < MIN(reader->names.count, search->row.cells.count); i++) {
        char *cell = search->row.cells.items[i];
        if (!reader->map.used[i] || csv_is_gap(cell)) continue;
        if (csv_number(cell, &(double){0}))
            numbers++;
        else
            ++*others;
    }
    return numbers;
}

static bool is_data(HeaderSearch *search) {
    CsvRow *row = &search->row;
    size_t others = 0;
    // A grid may be a single column. A number with a comma is taken for two.
    bool is_lone =
        search->reader->in->cells[0] && row->filled == 1 && !strchr(row->cells.items[0], ',');
    if (!search->reader->in->columns)
        return (row->filled >= 2 || is_lone) && csv_count_numbers(row) == row->filled;
    return row->cells.count >= search->reader->names.count && count_used_numbers(search, &others) &&
           !others;
}

// pandas gives unnamed columns the header 0,1,2, after an empty cell if it writes its index too.
static bool is_numbered(const CsvRow *row) {
    size_t first = *row->cells.items[0] ? 0 : 1;
    for (size_t i = first; i < row->filled; i++) {
        uint64_t number = 0;
        if (!csv_count(row->cells.items[i], &number) || number != i - first) return false;
    }
    return row->filled >= 2;
}

// Leaves the line split by the first delimiter under which it passes the test. Returns that, or 0.
static char find_delimiter(HeaderSearch *search, const char *line, Test *test) {
    const char *delimiter = search->delimiters;
    for (; *delimiter; delimiter++) {
        csv_split(&search->row, line, *delimiter);
        if (test(search)) break;
    }
    return *delimiter;
}

static bool find_header(HeaderSearch *search, const char *line) {
    char delimiter = find_delimiter(search, line, is_header);
    if (delimiter) search->header->delimiter = delimiter;
    return delimiter;
}

static bool find_data(HeaderSearch *search, const char *line) {
    search->header->delimiter = find_delimiter(search, line, is_data);
    return search->header->delimiter;
}

static void take_names(HeaderSearch *search, int line) {
    Strings *names = &search->reader->names;
    strings_free(names);
    for (size_t i = 0; i < search->row.filled; i++) strings_add(names, search->row.cells.items[i]);
    search->header->columns = names->count;
    search->header->line = line;
}

// R's write.table quotes a name at the start of each row, and gives that column no header.
static void check_row_names(HeaderSearch *search, const char *first_row) {
    Strings *names = &search->reader->names;
    csv_split(&search->row, first_row, search->header->delimiter);
    if (*first_row != '"' || search->row.filled != names->count + 1 ||
        !csv_count(search->row.cells.items[0], &(uint64_t){0}))
        return;
    strings_add(names, "");
    for (size_t i = names->count - 1; i > 0; i--) SWAP(names->items[i], names->items[i - 1]);
    search->header->columns++;
}

// For rows that start with no header. Fails if the line above them looks like a faulty header or
// row, which must not be skipped as a title.
static bool check_above_rows(HeaderSearch *search, Error *error) {
    const CsvHeader *header = search->header;
    CsvRow *row = &search->row;
    // NumPy writes its header as a comment.
    for (const Pair *comment = search->comments; comment < search->comments + COMMENTS_KEPT;
         comment++) {
        if (!comment->value || !find_delimiter(search, comment->value, is_header_of_rows)) continue;
        take_names(search, comment->line);
        return true;
    }
    if (!search->title.value) return true;
    csv_split(row, search->title.value, header->delimiter);
    if (search->reader->in->columns) {
        if (row->filled != header->columns || !count_used_numbers(search, &(size_t){0}))
            return true;
        return fail_at(error, search->lines->path, search->title.line,
                       "this line is neither a header nor a row of numbers");
    }
    if (row->filled != header->columns && !csv_count_numbers(row)) return true;
    return fail_at(error, search->lines->path, search->title.line,
                   "this line is not all numbers, and as a header it %s; " COLUMNS_OFFER,
                   search->reader->in->is_update ? "names no field" : "has no position columns");
}

// A line such as `sep=;`, with which Excel names the delimiter.
static bool read_separator(HeaderSearch *search, const char *line) {
    if (*line == '"') line++;
    if (strncasecmp(line, "sep=", 4) != 0 || !line[4] || !strchr(",;\t| ", line[4])) return false;
    string_put(search->delimiters, 2, line + 4);
    return true;
}

// A line that holds only the number of rows, as in a .pts file.
static bool read_count(HeaderSearch *search, const char *line) {
    CsvHeader *header = search->header;
    size_t names = search->reader->names.count;
    bool may_be_row = names == 1 || (!names && search->reader->in->cells[0]);
    if (may_be_row || header->has_count || !csv_count(line, &header->count)) return false;
    header->data = search->lines->place;
    header->has_count = true;
    return true;
}

static bool search_lines(HeaderSearch *search, Error *error) {
    Lines *lines = search->lines;
    CsvHeader *header = search->header;
    const motes_rows_in *in = search->reader->in;
    for (int titles = 0; titles < TITLE_LIMIT;) {
        if (!header->line) header->data = lines->place;
        if (!lines_next(lines, error)) break;
        const char *line = lines->text.data, *comment = csv_comment(line);
        if (comment) remember_comment(search, comment);
        if (comment || !line[strspn(line, " \t,;\"")] || read_separator(search, line) ||
            read_count(search, line))
            continue;
        titles++;
        // MATLAB and CloudCompare have comment marks of their own, and put one before the header.
        size_t mark = *line == '%' ? 1 : string_starts(line, "//") ? 2 : 0;
        // A title may mention x and y too, so the last line that does is the header.
        if (find_header(search, line + mark)) {
            take_names(search, lines->place.number);
            header->data = lines->place;
            header->has_count = false;
        } else if (mark && !header->has_count) {
            header->data = lines->place;
        } else if (header->line) {
            check_row_names(search, line);
            return true;
        } else if (!find_data(search, line)) {
            remember(&search->title, line, lines->place.number);
            header->has_count = false;
        } else if (in->columns && !header->numbered_line && is_numbered(&search->row)) {
            header->numbered_line = lines->place.number;
        } else {
            header->columns = MAX(search->row.filled, search->reader->names.count);
            if (!in->columns && is_numbered(&search->row))
                header->numbered_line = lines->place.number;
            return check_above_rows(search, error);
        }
    }
    if (lines->failed) return false;
    if (header->line) return true;
    if (!search->title.value) return fail(error, "it holds no points");
    return fail(error, "%s",
                in->columns     ? "no line has numbers in all the columns that --columns names"
                : in->is_update ? "no header names a field"
                                : "there are no position columns; add a header that names x, y "
                                  "and z, or " COLUMNS_OFFER);
}

static bool search_file(HeaderSearch *search, Error *error) {
    PointReader *reader = search->reader;
    CsvHeader *header = search->header;
    if (!lammps_read_header(reader, header, error)) return false;
    if (!header->has_atoms && !xyz_read_header(reader, header, error)) return false;
    if (header->has_atoms) return true;
    // With --columns, the search needs to know which cells must be numbers.
    if (reader->in->columns && !point_reader_match(reader, 0, 0, error)) return false;
    return search_lines(search, error);
}

bool csv_read_header(PointReader *reader, CsvHeader *header, Error *error) {
    Lines *lines = &reader->lines;
    HeaderSearch search = {reader, lines, header, .delimiters = ";\t, "};
    bool ok = search_file(&search, error);
    csv_row_free(&search.row);
    free(search.title.value);
    for (int i = 0; i < COMMENTS_KEPT; i++) free(search.comments[i].value);
    if (!ok || header->columns <= COLUMN_LIMIT) return ok;
    return fail_at(error, lines->path, header->line, "it has more than the limit of %d columns",
                   COLUMN_LIMIT);
}
