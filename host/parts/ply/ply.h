// The header of a PLY file. Each of its elements is a table, and each property a column.
#pragma once

#include "parts/points/table.h"

typedef struct {
    ARRAY(Table) elements;
    Table *vertices;
} PlyHeader;

// Leaves `lines` at the first element, and adds the names of the vertices' properties to `names`.
// Checks that there are vertices, and that the file is large enough for what the header claims.
bool ply_read_header(Lines *lines, PlyHeader *header, Strings *names, Error *error);
void ply_header_free(PlyHeader *header);
