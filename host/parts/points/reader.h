// What the readers of points share: a format finds the file's columns, and this matches them to
// fields, and reports what was left over.
#pragma once

#include "parts/points/columns.h"
#include "parts/points/lines.h"

typedef struct PointReader {
    PointFile file;       // First, so that a PointFile leads back to its reader.
    const Layout *wanted; // Valid only while the file is being opened.
    PointOptions options;
    Lines lines;
    Strings names; // Of the columns.
    ColumnMap map;
    // As the `read` of Rows.
    bool (*read)(struct PointReader *reader, uint32_t first, uint32_t count, Word *out,
                 Error *error);
    void *state; // The format's own.
    void (*free_state)(void *state);
} PointReader;

// Reads the header from `lines`, which is open, and sets `names`. Then calls point_reader_match,
// and sets `read`, `state`, `free_state` and `file.rows.count`.
typedef bool PointReaderStart(PointReader *reader, Error *error);

// For a format's `open_rows`.
PointFile *point_reader_open(PointReaderStart *start, const char *path, const Layout *wanted,
                             PointOptions options, Error *error);
// Puts any names from the options in place of the file's own, and fills `map`. With `count` at 0,
// the file has as many columns as the options name.
bool point_reader_match(PointReader *reader, size_t count, int line, Error *error);
