// The functions that each format supplies to points.c.
#pragma once

#include "parts/points/columns.h"
#include "parts/points/lines.h"
#include "parts/points/points.h"

typedef struct {
    PointFile file;       // First, so that points_close can cast it back to the reader.
    const Layout *wanted; // Valid only while the file is being opened.
    PointOptions options;
    Lines lines;
    Strings names; // Of the columns.
    ColumnMap map;
    void *state; // The format's own.
    void (*free_state)(void *state);
} PointReader;

// Each reads the header from `lines`, which is open, and sets `names`. It calls points_match, and
// sets `state`, `free_state`, and the `count` and `read` of `file.rows`.
bool csv_open(PointReader *reader, Error *error);
bool ply_open(PointReader *reader, Error *error);
bool npy_open(PointReader *reader, Error *error);
bool surface_open(PointReader *reader, Error *error);

// Puts any names from the options in place of the file's own, and fills `map`. With `count` at 0,
// the file has as many columns as the options name.
bool points_match(PointReader *reader, size_t count, int line, Error *error);

// Each leaves a failure to write in the stream's error flag.
bool csv_write(FILE *out, Rows *rows, Error *error);
bool ply_write(FILE *out, Rows *rows, Error *error);
bool vtp_write(FILE *out, Rows *rows, Error *error);
bool npy_write(FILE *out, Rows *rows, Error *error);
bool xyz_write(FILE *out, Rows *rows, Error *error);
bool csv_write_grid(FILE *out, Cells cells, Error *error);
bool npy_write_grid(FILE *out, Cells cells, Error *error);
bool vti_write(FILE *out, Cells cells, Error *error);
