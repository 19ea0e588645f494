// What the readers and writers of text tables share.
#pragma once

#include "common/reader.h"

// csv_cells.c cuts lines into cells.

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

// csv_header.c finds where a table starts, unless xyz.c or lammps.c knows the file.

typedef struct {
    char delimiter;
    size_t columns;
    int line;       // Of the names, or 0 if the file has none.
    LinePlace data; // Where the rows start.
    bool has_count; // A line says how many rows follow it. After those, another may do the same.
    uint64_t count;
    bool has_atoms;    // The file is from molecular dynamics, so what follows is another frame.
    int numbered_line; // A first line that reads 0, 1, 2... and is skipped only under --columns.
    char kinds[COLUMN_LIMIT]; // As in extended XYZ: S for a column of labels, and L for T or F.
    int atom_ids;             // The column by which to sort the rows, from 1, or 0.
    int scaled[3];            // The columns, from 1, that hold fractions of the box's edges.
    double box[4][3];         // Its three edges, and then its corner.
} CsvHeader;

// Reads past titles and comments. Fills the reader's `names` if there are any.
bool csv_read_header(PointReader *reader, CsvHeader *header, Error *error);
// These two set `has_atoms` if the file is of their kind.
bool xyz_read_header(PointReader *reader, CsvHeader *header, Error *error);
bool lammps_read_header(PointReader *reader, CsvHeader *header, Error *error);
// Turns the value of a scaled column into a coordinate, and leaves any other.
void lammps_unscale(const CsvHeader *header, CsvRow *row, int column, double *value);

// elements.c knows what atoms are called.

enum { ELEMENT_UNKNOWN = -1, ELEMENT_AMBIGUOUS = -2 };
// Two letters, with no zero after them, or null if there is no such element.
const char *element_symbol(double number);
bool element_is_symbol(const char *label);
// The atomic number. `among_labels` says that not all of the file's labels are symbols.
int element_of_label(const char *label, bool among_labels);

// csv_rows.c goes through the rows.

// All that is needed to go on reading from between two rows.
typedef struct {
    LinePlace place;
    uint64_t rows_left;
    double atom_id; // Of the next row.
} Bookmark;

typedef struct {
    CsvHeader header;
    CsvRow row;
    Text joined;
    bool first_column_unused; // Such a column may hold any text, even a leading #.
    bool has_labels;          // Some atom is named by more than its element.
    bool is_matrix;           // Each cell of a line is a row of its own.
    size_t cells_left;        // In that line.
    uint64_t rows_left;       // Of those that the last count promised.
    ARRAY(Bookmark) bookmarks;
    uint32_t spacing; // Rows from one bookmark to the next.
} Csv;

void csv_free(void *csv);
// Goes back to before the first row.
void csv_go_to_rows(Lines *lines, Csv *csv);
// False at the end of the file, or with `lines->failed` set.
bool csv_next_row(Lines *lines, Csv *csv, Error *error);
bool csv_lacks_value(const Csv *csv, const ValueSource *source);
// Says what is wrong with that cell of the row last read.
bool csv_fail_cell(const PointReader *reader, const Lines *lines, const Csv *csv,
                   const ValueSource *source, Error *error);
// The `read` of a PointReader. The bookmarks let several threads share a batch.
bool csv_read_rows(PointReader *reader, uint32_t first, uint32_t count, Word *out, Error *error);

// grid.c works out which cell of a grid each row is for.

// Names the columns of a table that has no header, if it has the grid's shape.
bool grid_assume_names(PointReader *reader, Error *error);
// Once columns are matched to fields, finds any that are indices, and how those count.
bool grid_find_indices(PointReader *reader, Error *error);

PointReaderStart csv_start;
int csv_write(motes_file *file, motes_rows_out *rows);
int xyz_write(motes_file *file, motes_rows_out *rows);
// Writes each value after a delimiter, and ends the line.
void csv_write_values(FILE *out, char delimiter, const Word *row, const Column *columns,
                      uint32_t count);
