#include "formats/rows.h"

#include "base/fenced.h"
#include "base/parts.h"
#include "behaviour/guarded_call.h"
#include "formats/conversion.h"
#include "formats/format_file.h"

#include <stddef.h>
#include <string.h>

_Static_assert((int)SCALAR_BOOL == MOTES_TYPE_BOOL && (int)SCALAR_DOUBLE == MOTES_TYPE_DOUBLE,
               "a format's types are the host's");

const char *const points_keys[3] = {MOTES_FIELD_I, MOTES_FIELD_J, MOTES_FIELD_K};

static void describe_fields(const Layout *layout, motes_row_field *out) {
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++)
        *out++ = (motes_row_field){field->name, field->type.scalar, field->type.width,
                                   (uint32_t)sizeof(Word) * field->offset, field->columns};
}

// Reading

typedef struct {
    PointFile points; // First, so that a PointFile leads back to its reader.
    motes_rows_in in;
    FormatFile file;
    Conversion conversion;
    Layout wanted;
    motes_row_field wanted_fields[LAYOUT_MAX_FIELDS];
} Reader;

static Reader *reader_of(motes_rows_in *in) {
    return (Reader *)((char *)in - offsetof(Reader, in));
}

static int add_field(motes_rows_in *in, const char *name, uint32_t type, uint32_t width,
                     uint32_t absent) {
    Reader *reader = reader_of(in);
    bool is_sound = type <= SCALAR_DOUBLE && width >= 1 && width <= 4;
    Field *field =
        is_sound ? layout_add(&reader->conversion.given, name, (Type){type, width}) : NULL;
    if (field) {
        field->absent = absent;
        return 1;
    }
    char *message = string_format(
        "'%.80s' cannot be a field: each has a known type, 1 to 4 components and a name of its own "
        "of up to %d letters, and there may be %d",
        name, NAME_SIZE - 1, LAYOUT_MAX_FIELDS);
    (reader->file.api.fail)(&reader->file.api, 0, message);
    free(message);
    return 0;
}

static void skip_column(motes_rows_in *in, const char *name) {
    strings_add(&reader_of(in)->points.unused, name);
}

static bool call_reader(Reader *reader, FormatCall call, Error *error) {
    FormatFile *file = &reader->file;
    bool ok = format_file_call(file, &call, error) && !file->failures;
    array_each (note, &file->notes)
        if (!strings_have(&reader->points.notes, *note)) strings_add(&reader->points.notes, *note);
    return ok;
}

static bool read_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    Reader *reader = rows->context;
    Conversion *conversion = &reader->conversion;
    if (!conversion->is_needed)
        return call_reader(reader, (FormatCall){FORMAT_READ_ROWS, out, first, count}, error);
    uint32_t batch = MIN(count, rows_batch(&conversion->given));
    Word *given = fenced_new(sizeof(Word) * conversion->given.words * batch);
    bool ok = given || fail(error, "there is not enough memory to read it");
    for (uint32_t done = 0; ok && done < count; done += batch) {
        batch = MIN(batch, count - done);
        ok = call_reader(reader, (FormatCall){FORMAT_READ_ROWS, given, first + done, batch},
                         error) &&
             conversion_apply(conversion, &reader->points, given, first + done, batch,
                              out + (size_t)done * rows->layout.words, error);
    }
    fenced_free(given);
    if (!ok) error_locate(error, reader->file.api.path, 0);
    return ok;
}

static void close_reader(PointFile *points) {
    Reader *reader = (Reader *)points;
    format_file_close(&reader->file, false, &(Error){0});
    conversion_free(&reader->conversion);
    strings_free(&points->unused);
    strings_free(&points->notes);
    free(reader);
}

static bool start_reader(Reader *reader, const Format *format, const char *path,
                         PointOptions options, Error *error) {
    motes_rows_in *in = &reader->in;
    describe_fields(&reader->wanted, reader->wanted_fields);
    *in = (motes_rows_in){
        sizeof *in,     0, add_field, skip_column, reader->wanted_fields, reader->wanted.count,
        options.updates};
    if (options.table_size) memcpy(in->cells, options.table_size, sizeof in->cells);
    memcpy(in->origin, options.origin, sizeof in->origin);
    if (format->info.traits & MOTES_FORMAT_NAMES_COLUMNS) SWAP(in->columns, options.columns);
    if (!format_file_read(&reader->file, format, path, error)) return false;
    if (!call_reader(reader, (FormatCall){FORMAT_OPEN_POINTS, in}, error)) return false;
    reader->points.rows.count = in->count;
    if (conversion_plan(&reader->conversion, &reader->points, &reader->wanted, &options, error))
        return true;
    return error_locate(error, path, 0);
}

static PointFile *open_reader(const Format *format, const char *path, const Layout *wanted,
                              PointOptions options, Error *error) {
    Reader *reader = memory_new(sizeof *reader);
    reader->wanted = *wanted;
    reader->points.rows.read = read_rows;
    reader->points.rows.context = reader;
    reader->points.close = close_reader;
    if (start_reader(reader, format, path, options, error)) return &reader->points;
    close_reader(&reader->points);
    return NULL;
}

bool points_can_open(const char *path) {
    return formats_find(JOB_LOAD_POINTS, path);
}

PointFile *points_open(const char *path, const Layout *wanted, PointOptions options, Error *error) {
    FormatJob job = options.table_size ? JOB_LOAD_CELLS : JOB_LOAD_POINTS;
    const Format *format = formats_require(job, path, error);
    if (!format) return NULL;
    PointFile *file = format->info.open_points && format->info.read_rows
                          ? open_reader(format, path, wanted, options, error)
                          : surfaces_list[0]->open_points(path, wanted, options, error);
    if (!file || file->rows.count || options.updates) return file;
    fail_at(error, path, 0, "it holds no points");
    points_close(file);
    return NULL;
}

void points_close(PointFile *file) {
    if (file) file->close(file);
}

// Writing

typedef struct {
    motes_rows_out out; // First, so that the plugin's pointer leads back here.
    Batches batches;
    bool has_batch;
    Error *error;
} Writer;

static void read_batch(void *context) {
    Writer *writer = context;
    writer->has_batch = !writer->batches.failed && batches_next(&writer->batches, writer->error);
}

static uint32_t next_batch(motes_rows_out *out, const void **rows) {
    Writer *writer = (Writer *)out;
    guarded_call_host(read_batch, writer);
    *rows = writer->batches.words;
    return writer->has_batch ? writer->batches.count : 0;
}

// `cells.size` is null for particles.
static bool write_rows(const Format *format, const char *path, Cells cells, Error *error) {
    Rows *rows = cells.rows;
    FormatFile file;
    if (!format_file_write(&file, format, path, error)) return false;
    file.api.stream = new_file_write_behind(&file.output);
    motes_row_field fields[LAYOUT_MAX_FIELDS];
    describe_fields(&rows->layout, fields);
    Writer writer = {.out = {sizeof writer.out, fields, rows->layout.count,
                             (uint32_t)sizeof(Word) * rows->layout.words, rows->count,
                             MIN(rows->count, rows_at_once(rows)), rows->ids, .next = next_batch},
                     .batches = {rows, file.api.stream},
                     .error = error};
    for (int c = 0; cells.size && c < 3; c++) {
        writer.out.cells[c] = cells.size[c];
        writer.out.box[c] = cells.box[c];
    }
    FormatCall call = {cells.size ? FORMAT_WRITE_CELLS : FORMAT_WRITE_POINTS, &writer.out};
    bool written =
        format_file_call(&file, &call, error) && !file.failures && !writer.batches.failed;
    bool has_all = writer.batches.first + writer.batches.count == rows->count;
    if (written && !has_all && !ferror(file.api.stream))
        written = format_file_fail_short(&file, error);
    free(writer.batches.words);
    return format_file_close(&file, written, error);
}

static bool read_with_ids(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    Rows *plain = rows->context;
    size_t words = plain->layout.words;
    if (!plain->read(plain, first, count, out, error)) return false;
    for (size_t i = count; i-- > 0;) {
        memmove(out + i * (words + 1), out + i * words, words * sizeof(Word));
        out[i * (words + 1) + words].u = plain->ids[first + i];
    }
    return true;
}

bool points_save(const char *path, Rows *rows, Error *error) {
    const Format *format = formats_require(JOB_SAVE_POINTS, path, error);
    if (!format) return false;
    // Where ids have gaps, a format that has no column for them gets them as one more field, unless
    // a field has that name already.
    if (rows->ids && !(format->info.traits & MOTES_FORMAT_WRITES_IDS)) {
        Rows numbered = {rows->layout, rows->count, read_with_ids, rows};
        if (layout_add(&numbered.layout, "id", (Type){SCALAR_UINT, 1}))
            return write_rows(format, path, (Cells){&numbered}, error);
    }
    return write_rows(format, path, (Cells){rows}, error);
}

bool cells_check_path(const char *path, Error *error) {
    return formats_require(JOB_SAVE_CELLS, path, error);
}

bool cells_save(const char *path, Cells cells, Error *error) {
    const Format *format = formats_require(JOB_SAVE_CELLS, path, error);
    return format && write_rows(format, path, cells, error);
}
