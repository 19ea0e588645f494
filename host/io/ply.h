// The header of a PLY file: its elements, and the properties of each.
#pragma once

#include "io/lines.h"

typedef enum { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyFormat;

typedef enum {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT32,
    PLY_FLOAT64,
} PlyType;

size_t ply_type_size(PlyType type);

typedef struct {
    PlyType type;
    bool is_list;
    PlyType length_type; // Of a list.
    size_t offset;       // Of a scalar, in a row without its lists.
} PlyProperty;

typedef struct {
    uint64_t count;
    ARRAY(PlyProperty) properties;
    size_t stride; // Bytes in a row without its lists.
    bool has_lists;
} PlyElement;

typedef struct {
    PlyFormat format;
    ARRAY(PlyElement) elements;
    PlyElement *vertices;
} PlyHeader;

// Leaves `lines` at the first element, and adds the names of the vertices' properties to `names`.
// Checks that there are vertices, and that the file is large enough for what the header claims.
bool ply_read_header(Lines *lines, PlyHeader *header, Strings *names, Error *error);
void ply_header_free(PlyHeader *header);
