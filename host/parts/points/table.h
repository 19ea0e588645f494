// Reads rows of typed numbers, as the header of a PLY or NumPy file describes them.
#pragma once

#include "parts/points/formats.h"

enum { TABLE_ROW_LIMIT = 128 << 10 }; // Bytes.

typedef enum {
    NUMBER_INT8,
    NUMBER_UINT8,
    NUMBER_INT16,
    NUMBER_UINT16,
    NUMBER_INT32,
    NUMBER_UINT32,
    NUMBER_INT64,
    NUMBER_UINT64,
    NUMBER_FLOAT16,
    NUMBER_FLOAT32,
    NUMBER_FLOAT64,
} NumberType;

size_t table_type_size(NumberType type);

typedef struct {
    NumberType type;
    bool big_endian;
    bool is_list;
    NumberType length_type; // Of a list.
    size_t offset;          // Of a scalar, in a row without its lists.
} TableColumn;

typedef struct {
    uint64_t count;
    ARRAY(TableColumn) columns;
    size_t stride; // Bytes in a row without its lists.
    bool has_lists, is_text;
    bool ends_file;
} Table;

// Each starts where the reader's file now is.
bool table_skip(PointReader *reader, const Table *table, Error *error);
// Finishes opening a reader that has its `names`. It takes over the table's columns.
bool table_open(PointReader *reader, Table *table, Error *error);
