// Points as PLY.
#pragma once

#include "parts/points/reader.h"

PointReaderStart ply_start;
bool ply_write(FILE *out, Rows *rows, Error *error);
