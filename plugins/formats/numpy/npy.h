// Points and cells as NumPy arrays.
#pragma once

#include "common/records.h"

enum { DIMENSION_LIMIT = 8 };

typedef struct {
    uint64_t sizes[DIMENSION_LIMIT];
    size_t count;
    double product;
} Shape;

// One array. Set `error`, and zero the rest.
typedef struct {
    Error *error;
    char *at; // What is left of the header.
    Strings names;
    Records records; // A plain array has one column at first, and no names.
    Shape shape;
    bool by_column;
    size_t width; // How many items make a row.
} Npy;

// Leaves the stream, which holds `size` bytes in all, at the data.
bool npy_read_header(Npy *npy, FILE *stream, uint64_t size);
// Turns items into rows. A plain array's columns are components of `name`, unless that is null.
bool npy_describe_rows(Npy *npy, const PointReader *reader, const char *name);
// Reads the data into rows that are `stride` bytes apart, whichever order it is in.
bool npy_gather(const Npy *npy, FILE *stream, uint8_t *rows, size_t stride);
// As records_open.
bool npy_open_rows(PointReader *reader, Records *records, Error *error);
void npy_free(Npy *npy);

int npy_write(motes_file *file, motes_rows_out *rows);
