// Text with a row for each point or cell: CSV and its kin, and the XYZ of molecular dynamics.
#include "formats/formats.h"
#include "parts/text/csv.h"

static PointFile *open_rows(const char *path, const Layout *wanted, PointOptions options,
                            Error *error) {
    return point_reader_open(csv_start, path, wanted, options, error);
}

static const Format rows[] = {
    {".csv", FORMAT_IS_COMMON | FORMAT_READS_CELLS | FORMAT_WRITES_IDS, open_rows, csv_write_points,
     csv_write_cells},
    {".xyz", FORMAT_READS_CELLS, open_rows, xyz_write},
    {".txt", FORMAT_READS_CELLS, open_rows},
    {".pts", FORMAT_READS_CELLS, open_rows},
    {".tsv", FORMAT_READS_CELLS, open_rows},
    {0},
};

const Formats text_formats = {rows};
