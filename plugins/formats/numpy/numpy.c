#include "numpy/npy.h"

static int open_points(motes_file *file, motes_rows_in *in) {
    return point_reader_open(npy_start, file, in);
}

MOTES_FORMAT(.extensions = ".npy", .description = "NumPy arrays",
             .traits = MOTES_FORMAT_READS_CELLS | MOTES_FORMAT_NAMES_COLUMNS |
                       MOTES_FORMAT_WRITES_IDS,
             .close = point_reader_close, .open_points = open_points,
             .read_rows = point_reader_read, .write_points = npy_write, .write_cells = npy_write);
