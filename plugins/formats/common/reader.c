#include "common/reader.h"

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
    if (!columns_match(&reader->names, &reader->wanted, options, &reader->map, error))
        return error_locate(error, reader->lines.path, line);
    return true;
}

static bool describe_columns(PointReader *reader, motes_rows_in *in) {
    const Layout *layout = &reader->map.layout;
    in->count = reader->count;
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++)
        if (!in->add_field(in, field->name, field->type.scalar, field->type.width, field->absent))
            return false;
    Strings unused = {0};
    for (size_t i = 0; i < reader->names.count; i++) {
        const char *name = reader->names.items[i];
        if (reader->map.used[i] || strings_have(&unused, name) ||
            (reader->options.columns && !*name))
            continue;
        array_push(&unused, *name ? string_copy(name) : string_format("column %zu", i + 1));
    }
    array_each (name, &unused) in->skip_column(in, *name);
    strings_free(&unused);
    const Field *position = layout_find(layout, "position");
    for (int c = 0; position && !reader->options.updates && c < 3; c++)
        if (position->absent >> c & 1)
            array_push(&reader->notes,
                       string_format("there is no %c column, so spawn supplies it", "xyz"[c]));
    return true;
}

static void note_tiny_values(PointReader *reader) {
    const ColumnMap *map = &reader->map;
    for (const ValueSource *source = map->sources; source < map->sources + map->layout.words;
         source++) {
        uint32_t count = source->tiny_count;
        if (!count || source->half) continue;
        const char *type = source->scalar == SCALAR_FLOAT ? "float" : "double";
        array_push(&reader->notes,
                   string_format("column '%s' has %u value%s too small for a %s, which %s rounded "
                                 "to the nearest one, or to 0",
                                 reader->names.items[source->column], count, count == 1 ? "" : "s",
                                 type, count == 1 ? "is" : "are"));
    }
}

static int report(motes_file *file, bool ok, const Error *error) {
    PointReader *reader = file->state;
    array_each (note, &reader->notes) file->note(file, *note);
    strings_free(&reader->notes);
    return bridge_report(file, ok, error);
}

int point_reader_open(PointReaderStart *start, motes_file *file, motes_rows_in *in) {
    PointReader *reader = file->state = memory_new(sizeof *reader);
    bridge_layout(in->wanted, in->wanted_count, &reader->wanted);
    reader->options = (PointOptions){in->columns,
                                     {in->origin[0], in->origin[1], in->origin[2]},
                                     in->is_update,
                                     in->cells[0] ? in->cells : NULL};
    reader->lines = (Lines){string_copy(file->path), file->stream, file->length, .borrows = true};
    Error error = {0};
    return report(file, start(reader, &error) && describe_columns(reader, in), &error);
}

int point_reader_read(motes_file *file, uint32_t first, uint32_t count, void *rows) {
    PointReader *reader = file->state;
    Error error = {0};
    bool ok = reader->read(reader, first, count, rows, &error);
    if (ok && first + count == reader->count) note_tiny_values(reader);
    return report(file, ok, &error);
}

void point_reader_close(motes_file *file) {
    PointReader *reader = file->state;
    if (!reader) return;
    if (reader->state) reader->free_state(reader->state);
    lines_close(&reader->lines);
    strings_free(&reader->names);
    free(reader);
}
