// What the readers of points share: a format finds the file's columns, and this matches them to
// fields, and reports what was left over.
#pragma once

#include "common/columns.h"
#include "common/lines.h"

typedef struct PointReader {
    Layout wanted;
    motes_file *file;
    motes_rows_in *in; // What is asked of the file.
    Lines lines;
    Strings names; // Of the columns.
    ColumnMap map;
    uint32_t count; // Of rows.
    // As the hook `read_rows`.
    bool (*read)(struct PointReader *reader, uint32_t first, uint32_t count, Word *out,
                 Error *error);
    void *state; // The format's own.
    void (*free_state)(void *state);
} PointReader;

// Reads the header from `lines`, which is open, and sets `names`. Then calls point_reader_match,
// and sets `read`, `state`, `free_state` and `count`.
typedef bool PointReaderStart(PointReader *reader, Error *error);

// For a format's `open_points`. The next two are its `read_rows` and its `close`.
int point_reader_open(PointReaderStart *start, motes_file *file, motes_rows_in *in);
int point_reader_read(motes_file *file, uint32_t first, uint32_t count, void *rows);
void point_reader_close(motes_file *file);
// Puts any names from the options in place of the file's own, and fills `map`. With `count` at 0,
// the file has as many columns as the options name.
bool point_reader_match(PointReader *reader, size_t count, int line, Error *error);
// Renames the columns that programs for atoms have names of their own for, such as `masses`.
void point_reader_use_aliases(const PointReader *reader, Strings *names);
// Whether the struct has a member of that name.
bool point_reader_wants(const PointReader *reader, const char *member);
// Tells the user of something that had to be assumed.
void point_reader_note(const PointReader *reader, const char *format, ...) PRINTF_LIKE(2);
