#include "io/points.h"

#include "base/file.h"
#include "base/path.h"
#include "io/formats.h"

typedef struct {
    const char *extension;
    bool (*open)(PointReader *reader, const Layout *wanted, Error *error);
    bool (*write)(FILE *out, Rows *rows, Error *error);
} Format;

static const Format formats[] = {
    {".csv", csv_open, csv_write},
    {".ply", ply_open, ply_write},
    {".vtp", NULL, vtp_write},
};

static const Format *find_format(const char *path, bool reading) {
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (path_has_extension(path, format->extension) && (format->open || !reading))
            return format;
    return NULL;
}

static bool fail_format(const char *path, bool reading, Error *error) {
    Text known = {0};
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (format->open || !reading) text_format(&known, " %s", format->extension);
    fail_at(error, path, 0, "cannot %s points in this format; use one of%s",
            reading ? "load" : "save", text_string(&known));
    text_free(&known);
    return false;
}

bool points_can_open(const char *path) {
    return find_format(path, true) != NULL;
}

static void describe_columns(PointReader *reader) {
    PointFile *file = &reader->file;
    file->rows.layout = reader->map.layout;
    for (size_t i = 0; i < reader->names.count; i++) {
        const char *name = reader->names.items[i];
        if (reader->map.used[i] || strings_have(&file->unused, name)) continue;
        array_push(&file->unused, *name ? string_copy(name) : string_format("column %zu", i + 1));
    }
    const Field *position = layout_find(&file->rows.layout, "position");
    for (int c = 0; position && c < 3; c++)
        if (position->absent >> c & 1)
            array_push(&file->notes,
                       string_format("there is no %c column, so spawn supplies it", "xyz"[c]));
}

PointFile *points_open(const char *path, const Layout *wanted, Error *error) {
    const Format *format = find_format(path, true);
    if (!format) {
        fail_format(path, true, error);
        return NULL;
    }
    PointReader *reader = memory_new(sizeof *reader);
    reader->file.rows.context = reader;
    if (!lines_open(&reader->lines, path, error) || !format->open(reader, wanted, error)) {
        points_close(&reader->file);
        return NULL;
    }
    describe_columns(reader);
    return &reader->file;
}

void points_close(PointFile *file) {
    if (!file) return;
    PointReader *reader = (PointReader *)file;
    if (reader->state) reader->free_state(reader->state);
    lines_close(&reader->lines);
    strings_free(&reader->names);
    strings_free(&file->unused);
    strings_free(&file->notes);
    free(reader);
}

bool points_save(const char *path, Rows *rows, Error *error) {
    const Format *format = find_format(path, false);
    if (!format) return fail_format(path, false, error);
    NewFile file;
    if (!new_file_open(&file, path, error)) return false;
    return new_file_close(&file, format->write(file.stream, rows, error), error);
}
