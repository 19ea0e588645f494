#include "ply/ply.h"

#include "meshes/run_helper.h"

static int open_points(motes_file *file, motes_rows_in *in) {
    return point_reader_open(ply_start, file, in);
}

// The reader of points checks the header first, and knows best what to say of a bad one.
static int read_mesh(motes_file *file, motes_mesh *mesh) {
    Error error = {0};
    Lines lines = {(char *)file->path, file->stream, file->length};
    bool ok = ply_check_header(&lines, &error);
    text_free(&lines.text);
    return bridge_report(file, ok, &error) && mesh_run_helper(file, mesh);
}

MOTES_FORMAT(.extensions = ".ply", .description = "PLY", .traits = MOTES_FORMAT_NAMES_COLUMNS,
             .close = point_reader_close, .open_points = open_points,
             .read_rows = point_reader_read, .write_points = ply_write, .read_mesh = read_mesh);
