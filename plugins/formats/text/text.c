// Text with a row for each point or cell: CSV and its kin, and the files of molecular dynamics.
// What a file holds tells which it is, so they all load alike.
#include "text/csv.h"

static int open_points(motes_file *file, motes_rows_in *in) {
    return point_reader_open(csv_start, file, in);
}

enum { TABLES = MOTES_FORMAT_READS_CELLS | MOTES_FORMAT_NAMES_COLUMNS };
#define READER                                                                                     \
    .close = point_reader_close, .open_points = open_points, .read_rows = point_reader_read

static const motes_format_info dumps = {.extensions = ".lammpstrj .dump",
                                        .description = "LAMMPS dumps",
                                        .traits = MOTES_FORMAT_NAMES_COLUMNS,
                                        READER};
static const motes_format_info others = {.extensions = ".txt .pts .tsv",
                                         .description = "Columns of text",
                                         .traits = TABLES,
                                         .more = &dumps,
                                         READER};
static const motes_format_info xyz = {.extensions = ".xyz .extxyz",
                                      .description = "Atoms or points as XYZ",
                                      .traits = TABLES,
                                      .more = &others,
                                      READER,
                                      .write_points = xyz_write};

MOTES_FORMAT(.extensions = ".csv", .description = "CSV", .traits = TABLES | MOTES_FORMAT_WRITES_IDS,
             .more = &xyz, READER, .write_points = csv_write, .write_cells = csv_write);
