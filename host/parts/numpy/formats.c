#include "formats/formats.h"
#include "parts/numpy/npy.h"

static PointFile *open_rows(const char *path, const Layout *wanted, PointOptions options,
                            Error *error) {
    return point_reader_open(npy_start, path, wanted, options, error);
}

static const Format rows[] = {
    {".npy", FORMAT_IS_COMMON | FORMAT_READS_CELLS | FORMAT_WRITES_IDS, open_rows, npy_write_points,
     npy_write_cells},
    {0},
};

const Formats numpy_formats = {rows};
