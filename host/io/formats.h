// What points.c asks of each point format.
#pragma once

#include "io/columns.h"
#include "io/lines.h"
#include "io/points.h"

typedef struct {
    PointFile file; // First, so that points_close finds the rest.
    Lines lines;
    Strings names; // Of the columns.
    ColumnMap map;
    void *state; // The format's own.
    void (*free_state)(void *state);
} PointReader;

// Each is given `lines` and `file.rows.context`, which is the reader. It fills the rest, but for
// `file.unused` and `file.rows.layout`, which follow from the map.
bool csv_open(PointReader *reader, const Layout *wanted, Error *error);
bool ply_open(PointReader *reader, const Layout *wanted, Error *error);

// Each leaves a failure to write in the stream's error flag.
bool csv_write(FILE *out, Rows *rows, Error *error);
bool ply_write(FILE *out, Rows *rows, Error *error);
bool vtp_write(FILE *out, Rows *rows, Error *error);
