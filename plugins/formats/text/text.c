// Text with a row for each point or cell: CSV and its kin, and the XYZ of molecular dynamics.
#include "text/csv.h"

enum { TRAITS = MOTES_FORMAT_READS_CELLS | MOTES_FORMAT_NAMES_COLUMNS };

static int open_points(motes_file *file, motes_rows_in *in) {
    return point_reader_open(csv_start, file, in);
}

static const motes_format_info others = {.extensions = ".txt .pts .tsv",
                                         .description = "Columns of text",
                                         .traits = TRAITS,
                                         .close = point_reader_close,
                                         .open_points = open_points,
                                         .read_rows = point_reader_read};
static const motes_format_info xyz = {.extensions = ".xyz",
                                      .description = "Atoms or points as XYZ",
                                      .traits = TRAITS,
                                      .more = &others,
                                      .close = point_reader_close,
                                      .open_points = open_points,
                                      .read_rows = point_reader_read,
                                      .write_points = xyz_write};

MOTES_FORMAT(.extensions = ".csv", .description = "CSV", .traits = TRAITS | MOTES_FORMAT_WRITES_IDS,
             .more = &xyz, .close = point_reader_close, .open_points = open_points,
             .read_rows = point_reader_read, .write_points = csv_write, .write_cells = csv_write);
