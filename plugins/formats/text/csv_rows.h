// Goes through the rows of a text table whose header has been read.
#pragma once

#include "text/csv.h"

enum { BOOKMARK_ROWS = 256 };

// All that is needed to go on reading from between two rows.
typedef struct {
    LinePlace place;
    uint64_t rows_left;
} Bookmark;

typedef struct {
    CsvHeader header;
    CsvRow row;
    Text joined;
    bool first_column_unused;  // Such a column may hold any text, even a leading #.
    uint64_t rows_left;        // Of those that the last count promised.
    ARRAY(Bookmark) bookmarks; // One before every BOOKMARK_ROWS rows.
} Csv;

void csv_free(void *csv);
// Goes back to before the first row, whose bookmark is then the only one.
void csv_go_to_rows(Lines *lines, Csv *csv);
void csv_add_bookmark(const Lines *lines, Csv *csv);
// False at the end of the file, or with `lines->failed` set.
bool csv_next_row(Lines *lines, Csv *csv, Error *error);
// Says what is wrong with that cell of the row last read.
bool csv_fail_cell(const PointReader *reader, const Lines *lines, const Csv *csv,
                   const ValueSource *source, Error *error);
// The `read` of a PointReader. The bookmarks let several threads share a batch.
bool csv_read_rows(PointReader *reader, uint32_t first, uint32_t count, Word *out, Error *error);
