// Points and cells as NumPy arrays.
#pragma once

#include "parts/points/reader.h"

PointReaderStart npy_start;
bool npy_write_points(FILE *out, Rows *rows, Error *error);
bool npy_write_cells(FILE *out, Cells cells, Error *error);
