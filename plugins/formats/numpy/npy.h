// Points and cells as NumPy arrays.
#pragma once

#include "common/reader.h"

PointReaderStart npy_start;
int npy_write(motes_file *file, motes_rows_out *rows);
