#include "text/csv.h"

#include <string.h>

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static char *skip_blanks(char *c, char delimiter) {
    while (is_blank(*c) && (*c != delimiter || delimiter == ' ')) c++;
    return c;
}

// Copies quoted text down to *out. Returns what follows it, or null if it never closes.
static char *unquote(char *in, char **out) {
    for (in++; *in; in++) {
        if (*in == '"' && *++in != '"') return in;
        *(*out)++ = *in;
    }
    return NULL;
}

// Most rows have no quote, comment or padding, and are only cut at each delimiter.
static bool split_plain(CsvRow *row, char delimiter) {
    char *cell = row->buffer.data, *end = cell + row->buffer.length;
    const char *unusual = delimiter == ' '    ? "\"#\t\n\v\f\r"
                          : delimiter == '\t' ? "\"# \n\v\f\r"
                                              : "\"# \t\n\v\f\r";
    if (strpbrk(cell, unusual) || (delimiter == ' ' && (*cell == ' ' || strstr(cell, "  "))))
        return false;
    for (char *stop; cell <= end && row->cells.count <= COLUMN_LIMIT; cell = stop + 1) {
        stop = strchrnul(cell, delimiter);
        array_push(&row->cells, cell);
        if (stop > cell) row->filled = row->cells.count;
    }
    // Only now, since a search is slow to read bytes that have just been written.
    for (size_t i = 1; i < row->cells.count; i++) row->cells.items[i][-1] = '\0';
    cell[-1] = '\0';
    return true;
}

void csv_split(CsvRow *row, const char *line, char delimiter) {
    row->buffer.length = row->cells.count = row->filled = 0;
    row->unclosed = false;
    text_add(&row->buffer, line);
    bool is_plain = split_plain(row, delimiter);
    row->may_have_commas = !is_plain || (delimiter != ',' && strchr(line, ','));
    if (is_plain) return;
    char *in = row->buffer.data;
    for (bool more = true; more && row->cells.count <= COLUMN_LIMIT; in++) {
        char *cell = skip_blanks(in, delimiter), *out = cell;
        in = *cell == '"' ? unquote(cell, &out) : cell;
        if (!in) {
            row->unclosed = true;
            return;
        }
        for (; *in && *in != delimiter && !(delimiter == ' ' && *in == '\t'); in++) {
            // `#` starts a comment after a blank, but "#ff8800" and "#N/A" are cells.
            bool after_blank = in > cell ? is_blank(in[-1]) : delimiter == ' ';
            if (*in == '#' && (after_blank || is_blank(in[1]))) break;
            *out++ = *in;
        }
        more = *in && *in != '#';
        *out = '\0';
        cell = string_trim(cell);
        array_push(&row->cells, cell);
        if (*cell) row->filled = row->cells.count;
    }
}

void csv_row_free(CsvRow *row) {
    array_free(&row->cells);
    text_free(&row->buffer);
}

const char *csv_comment(const char *line) {
    // What a spreadsheet leaves in a cell whose formula failed. Such a row must not vanish.
    static const char *const failures[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                           "#NUM!", "#NAME?",  "#NULL!"};
    while (is_blank(*line)) line++;
    if (*line != '#') return NULL;
    for (size_t i = 0; i < COUNT_OF(failures); i++)
        if (string_starts(line, failures[i])) return NULL;
    return line + 1;
}

bool csv_number(char *cell, double *value) {
    if (value_parse(cell, value)) return true;
    char *comma = strchr(cell, ',');
    if (!comma) return false;
    *comma = '.';
    bool ok = value_parse(cell, value);
    *comma = ',';
    return ok;
}

size_t csv_count_numbers(CsvRow *row) {
    size_t numbers = 0;
    double value = 0;
    array_each (cell, &row->cells)
        if (csv_number(*cell, &value)) numbers++;
    return numbers;
}

bool csv_count(const char *text, uint64_t *count) {
    text += strspn(text, " \t");
    size_t digits = strspn(text, "0123456789");
    if (!digits || text[digits + strspn(text + digits, " \t,;")]) return false;
    *count = strtoull(text, NULL, 10);
    return true;
}

bool csv_is_gap(const char *cell) {
    return !*cell || (*cell == 'N' && string_is(cell, "NA"));
}
