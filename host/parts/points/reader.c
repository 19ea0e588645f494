#include "parts/points/reader.h"

#include <string.h>

static bool rename_columns(PointReader *reader, size_t count, Error *error) {
    Strings *names = &reader->names;
    strings_free(names);
    char *list = string_copy(reader->options.columns);
    for (char *rest = list, *name; (name = strsep(&rest, ","));) {
        name = string_trim(name);
        strings_add(names, string_is(name, "-") ? "" : name);
    }
    free(list);
    size_t most = count ? count : COLUMN_LIMIT;
    if (names->count > most)
        return fail(error, "--columns names %zu columns, but there are only %zu", names->count,
                    most);
    while (names->count < count) strings_add(names, "");
    return true;
}

bool point_reader_match(PointReader *reader, size_t count, int line, Error *error) {
    const PointOptions *options = &reader->options;
    if (options->columns && !rename_columns(reader, count, error))
        return error_locate(error, reader->lines.path, line);
    if (!columns_match(&reader->names, reader->wanted, options, &reader->map, error))
        return error_locate(error, reader->lines.path, line);
    return true;
}

static void describe_columns(PointReader *reader) {
    PointFile *file = &reader->file;
    file->rows.layout = reader->map.layout;
    for (size_t i = 0; i < reader->names.count; i++) {
        const char *name = reader->names.items[i];
        if (reader->map.used[i] || strings_have(&file->unused, name) ||
            (reader->options.columns && !*name))
            continue;
        array_push(&file->unused, *name ? string_copy(name) : string_format("column %zu", i + 1));
    }
    const Field *position = layout_find(&file->rows.layout, "position");
    for (int c = 0; position && !reader->options.updates && c < 3; c++)
        if (position->absent >> c & 1)
            array_push(&file->notes,
                       string_format("there is no %c column, so spawn supplies it", "xyz"[c]));
}

static void note_tiny_values(PointReader *reader) {
    const ColumnMap *map = &reader->map;
    for (const ValueSource *source = map->sources; source < map->sources + map->layout.words;
         source++) {
        uint32_t count = source->tiny_count;
        if (!count || source->half) continue;
        const char *type = source->scalar == SCALAR_FLOAT ? "float" : "double";
        array_push(&reader->file.notes,
                   string_format("column '%s' has %u value%s too small for a %s, which %s rounded "
                                 "to the nearest one, or to 0",
                                 reader->names.items[source->column], count, count == 1 ? "" : "s",
                                 type, count == 1 ? "is" : "are"));
    }
}

static bool read_rows(Rows *rows, uint32_t first, uint32_t count, Word *out, Error *error) {
    PointReader *reader = rows->context;
    if (!reader->read(reader, first, count, out, error)) return false;
    if (first + count == rows->count) note_tiny_values(reader);
    return true;
}

static void close_reader(PointFile *file) {
    PointReader *reader = (PointReader *)file;
    if (reader->state) reader->free_state(reader->state);
    lines_close(&reader->lines);
    strings_free(&reader->names);
    strings_free(&file->unused);
    strings_free(&file->notes);
    free(reader);
}

PointFile *point_reader_open(PointReaderStart *start, const char *path, const Layout *wanted,
                             PointOptions options, Error *error) {
    PointReader *reader = memory_new(sizeof *reader);
    reader->file.rows.read = read_rows;
    reader->file.rows.context = reader;
    reader->file.close = close_reader;
    reader->wanted = wanted;
    reader->options = options;
    if (!lines_open(&reader->lines, path, error) || !start(reader, error)) {
        close_reader(&reader->file);
        return NULL;
    }
    describe_columns(reader);
    return &reader->file;
}
