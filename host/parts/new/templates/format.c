// A format: files that end in .@NAME@ hold one point to a line, as x, y and z.
// motes/format.h describes the hooks for other fields, grids, pictures, video, sound and meshes.
#include <motes/format.h>

static int write_points(motes_file *file, motes_rows_out *out) {
    const motes_row_field *position = motes_row_find(out, "position");
    const void *rows = NULL;
    for (uint32_t count; (count = out->next(out, &rows));)
        for (uint32_t i = 0; i < count; i++)
            fprintf(file->stream, "%.9g %.9g %.9g\n", motes_row_value(out, rows, i, position, 0),
                    motes_row_value(out, rows, i, position, 1),
                    motes_row_value(out, rows, i, position, 2));
    return 1;
}

// Returns 1 for a point, 0 for anything else, and EOF at the end of the file.
static int read_point(FILE *stream, double point[3]) {
    // NOLINTNEXTLINE(cert-err34-c): a number that is too large becomes infinite.
    int count = fscanf(stream, "%lf %lf %lf", &point[0], &point[1], &point[2]);
    return count == EOF ? EOF : count == 3;
}

// motes needs the count before any row, so the file is read twice.
static int open_points(motes_file *file, motes_rows_in *in) {
    double point[3];
    for (int result; (result = read_point(file->stream, point)) != EOF; in->count++)
        if (!result) return file->fail(file, in->count + 1, "a point is three numbers");
    fseek(file->stream, 0, SEEK_SET);
    return in->add_field(in, "position", MOTES_TYPE_DOUBLE, 3, 0);
}

static int read_rows(motes_file *file, uint32_t first, uint32_t count, void *rows) {
    for (uint32_t i = 0; i < count; i++) {
        double point[3];
        if (read_point(file->stream, point) != 1)
            return file->fail(file, first + i + 1, "it changed while it was being read");
        memcpy((char *)rows + i * sizeof point, point, sizeof point);
    }
    return 1;
}

MOTES_FORMAT(.extensions = ".@NAME@", .description = "A new format", .open_points = open_points,
             .read_rows = read_rows, .write_points = write_points);
