// Points as PLY.
#pragma once

#include "common/reader.h"

PointReaderStart ply_start;
// Fails unless the header is sound, and the file large enough for what that claims.
bool ply_check_header(Lines *lines, Error *error);
int ply_write(motes_file *file, motes_rows_out *rows);
