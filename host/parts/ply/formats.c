#include "formats/formats.h"
#include "parts/ply/ply.h"

static PointFile *open_rows(const char *path, const Layout *wanted, PointOptions options,
                            Error *error) {
    return point_reader_open(ply_start, path, wanted, options, error);
}

static const Format rows[] = {
    {".ply", FORMAT_IS_COMMON | FORMAT_MAY_BE_SURFACE, open_rows, ply_write},
    {0},
};

const Formats ply_formats = {rows};
