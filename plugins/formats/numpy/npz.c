// NumPy's .npz: a zip file of .npy arrays, which are named as fields are. Those that are used are
// put side by side in memory, as the members of one structured array would be.
#include "numpy/npy.h"

#include <string.h>
#include <unistd.h>
#include <zip.h>

enum { BEST_DEFLATE_RATIO = 1032 };

typedef struct {
    zip_uint64_t index; // In the archive.
    char *name;
    uint64_t size;
    Npy npy;
    size_t first_column, offset; // In the rows of all the arrays.
    bool is_used;
} Member;

typedef struct {
    PointReader *reader;
    zip_t *zip;
    ARRAY(Member) members;
    Records records;
    Error *error;
} Archive;

static ssize_t read_zipped(void *file, char *bytes, size_t size) {
    return zip_fread(file, bytes, size);
}

static int close_zipped(void *file) {
    return zip_fclose(file);
}

static FILE *open_member(const Archive *archive, const Member *member, Error *error) {
    zip_file_t *file = zip_fopen_index(archive->zip, member->index, 0);
    if (file)
        return fopencookie(file, "r", (cookie_io_functions_t){read_zipped, .close = close_zipped});
    fail(error, "it cannot be unpacked (%s)", zip_strerror(archive->zip));
    return NULL;
}

static size_t count_used(const PointReader *reader, Strings *names) {
    point_reader_use_aliases(reader, names);
    return columns_count_used(names, &reader->wanted, reader->in->cells[0]);
}

static bool names_field(const PointReader *reader, const char *name) {
    Strings names = {0};
    strings_add(&names, name);
    array_push(&names, string_format("%s[0]", name));
    bool found = count_used(reader, &names) || point_reader_wants(reader, name);
    strings_free(&names);
    return found;
}

// Fails unless the array can be cut into rows, and they suit any field of its name.
static bool describe_member(const Archive *archive, Member *member, Error *error) {
    const PointReader *reader = archive->reader;
    Npy *npy = &member->npy;
    npy->error = error;
    // A lone array that was given no name is read as a .npy is.
    bool is_unnamed = string_is(member->name, "arr_0") && archive->members.count == 1;
    FILE *stream = open_member(archive, member, error);
    bool ok = stream && npy_read_header(npy, stream, member->size) &&
              npy_describe_rows(npy, reader, is_unnamed ? NULL : member->name);
    if (stream) fclose(stream);
    if (!ok || npy->width == 1 || !names_field(reader, member->name)) return ok;
    Strings names = {0};
    array_each (name, &npy->names) strings_add(&names, *name);
    size_t used = count_used(reader, &names);
    strings_free(&names);
    if (used == npy->width || (used && npy->width <= 4)) return true;
    return fail(error,
                "it has %zu numbers in each of its %ju rows, which does not suit that field; "
                "if it holds many frames, save one",
                npy->width, (uintmax_t)npy->records.count);
}

static bool list_members(Archive *archive) {
    zip_stat_t entry;
    for (zip_uint64_t i = 0; zip_stat_index(archive->zip, i, 0, &entry) == 0; i++) {
        const char *ending = strrchr(entry.name, '.');
        if (!string_is(ending, ".npy")) continue;
        if (entry.comp_size > archive->reader->lines.size ||
            entry.size / BEST_DEFLATE_RATIO > entry.comp_size)
            return fail(archive->error, "it is damaged: '%.60s' claims more than the file can hold",
                        entry.name);
        array_push(
            &archive->members,
            (Member){i, string_format("%.*s", (int)(ending - entry.name), entry.name), entry.size});
    }
    return archive->members.count || fail(archive->error, "it holds no arrays");
}

// Adds the columns of every array. One that has no rows, such as a setting, is only reported.
static bool add_columns(Archive *archive) {
    PointReader *reader = archive->reader;
    array_each (member, &archive->members) {
        Error problem = {0};
        if (!describe_member(archive, member, &problem)) {
            if (archive->members.count == 1 || names_field(reader, member->name))
                return fail(archive->error, "the array '%.60s': %s", member->name,
                            problem.problems[0].message);
            reader->in->skip_column(reader->in, member->name);
            strings_free(&member->npy.names);
        }
        member->first_column = reader->names.count;
        array_each (name, &member->npy.names) strings_add(&reader->names, *name);
        if (reader->names.count > COLUMN_LIMIT)
            return fail(archive->error, "its arrays have more than the limit of %d columns",
                        COLUMN_LIMIT);
    }
    point_reader_use_aliases(reader, &reader->names);
    return point_reader_match(reader, reader->names.count, 0, archive->error);
}

// Gives each array that is used a place in the rows.
static bool lay_out_rows(Archive *archive) {
    Records *records = &archive->records;
    array_each (member, &archive->members) {
        const Npy *npy = &member->npy;
        member->is_used =
            memchr(archive->reader->map.used + member->first_column, true, npy->names.count);
        member->offset = records->stride;
        for (size_t i = 0; i < npy->names.count; i++) {
            RecordColumn column = npy->records.columns.items[i];
            column.offset += member->offset;
            array_push(&records->columns, column);
        }
        if (!member->is_used) continue;
        if (records->stride && records->count != npy->records.count)
            return fail(archive->error,
                        "the array '%.60s' has %ju rows, but those before it have %ju",
                        member->name, (uintmax_t)npy->records.count, (uintmax_t)records->count);
        records->count = npy->records.count;
        records->stride += npy->records.stride;
    }
    if (records->stride > RECORD_LIMIT)
        return fail(archive->error, "a row is past the limit of %d bytes", RECORD_LIMIT);
    records->bytes = malloc(records->count * records->stride + 1);
    return records->bytes || fail(archive->error, "there is too little memory to unpack it");
}

static bool unpack(Archive *archive) {
    Records *records = &archive->records;
    array_each (member, &archive->members) {
        if (!member->is_used) continue;
        FILE *stream = open_member(archive, member, archive->error);
        if (!stream) return false;
        Npy header = {archive->error};
        bool ok =
            npy_read_header(&header, stream, member->size) &&
            npy_gather(&member->npy, stream, records->bytes + member->offset, records->stride);
        // The checksum is tested only at the very end.
        while (ok && fgetc(stream) != EOF) continue;
        ok = ok && !ferror(stream);
        fclose(stream);
        npy_free(&header);
        if (!ok) return fail(archive->error, "the array '%.60s' is damaged", member->name);
    }
    return true;
}

static bool start(PointReader *reader, Error *error) {
    int descriptor = dup(fileno(reader->lines.stream));
    Archive archive = {reader, zip_fdopen(descriptor, 0, NULL), .error = error};
    if (!archive.zip) {
        close(descriptor);
        return fail(error, "it is cut short, or is not a zip file such as numpy.savez writes");
    }
    bool ok = list_members(&archive) && add_columns(&archive) && lay_out_rows(&archive) &&
              unpack(&archive) && npy_open_rows(reader, &archive.records, error);
    array_each (member, &archive.members) {
        free(member->name);
        npy_free(&member->npy);
    }
    array_free(&archive.members);
    array_free(&archive.records.columns);
    free(archive.records.bytes);
    zip_discard(archive.zip);
    return ok;
}

static int open_points(motes_file *file, motes_rows_in *in) {
    return point_reader_open(start, file, in);
}

MOTES_FORMAT(.extensions = ".npz", .description = "Archives of NumPy arrays",
             .traits = MOTES_FORMAT_READS_CELLS | MOTES_FORMAT_NAMES_COLUMNS,
             .close = point_reader_close, .open_points = open_points,
             .read_rows = point_reader_read);
