#include "numpy/npy.h"

// An array in Fortran's order is put into rows in memory. Any other is streamed.
static bool reorder(Npy *npy, FILE *stream) {
    Records *records = &npy->records;
    if (!npy->by_column) return true;
    records->bytes = malloc(records->count * records->stride + 1);
    if (!records->bytes)
        return fail(npy->error, "there is too little memory to reorder it; save it in C order");
    if (npy_gather(npy, stream, records->bytes, records->stride)) return true;
    return fail(npy->error, "the file changed while it was being read");
}

static bool start(PointReader *reader, Error *error) {
    Npy npy = {error};
    FILE *stream = reader->lines.stream;
    bool ok = npy_read_header(&npy, stream, reader->lines.size) &&
              npy_describe_rows(&npy, reader, NULL) && reorder(&npy, stream);
    SWAP(reader->names, npy.names);
    ok = ok && npy_open_rows(reader, &npy.records, error);
    npy_free(&npy);
    return ok;
}

static int open_points(motes_file *file, motes_rows_in *in) {
    return point_reader_open(start, file, in);
}

MOTES_FORMAT(.extensions = ".npy", .description = "NumPy arrays",
             .traits = MOTES_FORMAT_READS_CELLS | MOTES_FORMAT_NAMES_COLUMNS |
                       MOTES_FORMAT_WRITES_IDS,
             .close = point_reader_close, .open_points = open_points,
             .read_rows = point_reader_read, .write_points = npy_write, .write_cells = npy_write);
