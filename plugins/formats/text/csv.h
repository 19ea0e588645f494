// What the readers and writers of text tables share: cutting lines into cells, and finding where
// the table starts.
#pragma once

#include "common/reader.h"

typedef struct {
    Strings cells;        // Trimmed and unquoted. They point into `buffer`.
    size_t filled;        // The number of cells, not counting empty ones at the end.
    bool unclosed;        // The line ended inside quotes.
    bool may_have_commas; // Within its cells.
    Text buffer;
} CsvRow;

// A space as the delimiter stands for any run of blanks. Stops after COLUMN_LIMIT + 1 cells.
void csv_split(CsvRow *row, const char *line, char delimiter);
void csv_row_free(CsvRow *row);
// What follows the `#` of a comment line, or null for any other line.
const char *csv_comment(const char *line);
// Takes a decimal point or a decimal comma.
bool csv_number(char *cell, double *value);
size_t csv_count_numbers(CsvRow *row);
// Whether the text is just one whole number.
bool csv_count(const char *text, uint64_t *count);
// Whether the cell is empty, or is R's word for that.
bool csv_is_gap(const char *cell);

typedef struct {
    char delimiter;
    size_t columns;
    int line;       // Of the names, or 0 if the file has none.
    LinePlace data; // Where the rows start.
    bool has_count; // A line says how many rows follow it. After those, another may do the same.
    uint64_t count;
    bool has_atoms; // The file is the XYZ of molecular dynamics, so what follows is another frame.
    bool element_could_be_x; // Nothing says that the whole number which starts each row is one.
    int numbered_line; // A first line that reads 0, 1, 2... and is skipped only under --columns.
} CsvHeader;

// Reads past titles and comments. Fills the reader's `names` if there are any.
bool csv_read_header(PointReader *reader, CsvHeader *header, Error *error);
// False, with nothing changed, unless the file starts as the XYZ of molecular dynamics does.
bool xyz_read_header(Lines *lines, CsvHeader *header, Strings *names);
// From an element's symbol.
bool xyz_atomic_number(const char *symbol, double *number);

PointReaderStart csv_start;
int csv_write(motes_file *file, motes_rows_out *rows);
int xyz_write(motes_file *file, motes_rows_out *rows);
// Writes each value after a delimiter, and ends the line.
void csv_write_values(FILE *out, char delimiter, const Word *row, const Column *columns,
                      uint32_t count);
