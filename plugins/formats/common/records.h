// Reads rows of typed numbers, as the header of a PLY or NumPy file describes them.
#pragma once

#include "common/reader.h"

enum { RECORD_LIMIT = 128 << 10 }; // Bytes.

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

size_t number_type_size(NumberType type);

typedef struct {
    NumberType type;
    bool big_endian;
    bool is_list;
    NumberType length_type; // Of a list.
    size_t offset;          // Of a scalar, in a row without its lists.
} RecordColumn;

typedef struct {
    uint64_t count;
    ARRAY(RecordColumn) columns;
    size_t stride; // Bytes in a row without its lists.
    bool has_lists, is_text;
    bool ends_file;
    uint8_t *bytes; // If not null, the rows are here and not in the file.
} Records;

// Each starts where the reader's file now is.
bool records_skip(PointReader *reader, const Records *records, Error *error);
// Finishes opening a reader that has its `names`. The reader takes over the columns and bytes.
bool records_open(PointReader *reader, Records *records, Error *error);
