#include "common/reader.h"

#include <string.h>

static bool rename_columns(PointReader *reader, size_t count, Error *error) {
    Strings *names = &reader->names;
    strings_free(names);
    char *list = string_copy(reader->in->columns);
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
    if ((reader->in->columns && !rename_columns(reader, count, error)) ||
        !columns_match(&reader->names, &reader->wanted, reader->in, &reader->map, error))
        return error_locate(error, reader->lines.path, line);
    return true;
}

bool point_reader_wants(const PointReader *reader, const char *member) {
    for (uint32_t i = 0; i < reader->wanted.count; i++)
        if (field_belongs_to(&reader->wanted.fields[i], member)) return true;
    return false;
}

// What follows the stem in the name, if that is nothing or a component's number. Otherwise null.
static const char *after_stem(const char *name, const char *stem) {
    if (!string_starts(name, stem)) return NULL;
    name += strlen(stem);
    return name[strspn(name, "_[]0123456789")] ? NULL : name;
}

void point_reader_use_aliases(const PointReader *reader, Strings *names) {
    static const char *const aliases[][2] = {
        {"positions", "position"}, {"velo", "velocity"},   {"velocities", "velocity"},
        {"masses", "mass"},        {"forces", "force"},    {"charges", "charge"},
        {"q", "charge"},           {"element", "species"}, {"numbers", "species"},
        {"type", "species"}};
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        const char *alias = aliases[i][0], *field = aliases[i][1];
        bool applies = point_reader_wants(reader, field) && !point_reader_wants(reader, alias);
        array_each (name, names) applies &= !after_stem(*name, field);
        array_each (name, names) {
            if (!applies || !after_stem(*name, alias)) continue;
            char *old = *name;
            *name = string_format("%s%s", field, old + strlen(alias));
            free(old);
        }
    }
}

void point_reader_note(const PointReader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *note = string_vformat(format, arguments);
    va_end(arguments);
    reader->file->note(reader->file, note);
    free(note);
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
        if (reader->map.used[i] || strings_have(&unused, name) || (reader->in->columns && !*name))
            continue;
        array_push(&unused, *name ? string_copy(name) : string_format("column %zu", i + 1));
    }
    array_each (name, &unused) in->skip_column(in, *name);
    strings_free(&unused);
    const Field *position = layout_find(layout, "position");
    for (int c = 0; position && !reader->in->is_update && c < 3; c++)
        if (position->absent >> c & 1)
            point_reader_note(reader, "there is no %c column, so spawn supplies it", "xyz"[c]);
    return true;
}

static void note_tiny_values(PointReader *reader) {
    const ColumnMap *map = &reader->map;
    for (const ValueSource *source = map->sources; source < map->sources + map->layout.words;
         source++) {
        uint32_t count = source->tiny_count;
        if (!count || source->half) continue;
        const char *type = source->scalar == SCALAR_FLOAT ? "float" : "double";
        point_reader_note(reader,
                          "column '%s' has %u value%s too small for a %s, which %s rounded "
                          "to the nearest one, or to 0",
                          reader->names.items[source->column], count, count == 1 ? "" : "s", type,
                          count == 1 ? "is" : "are");
    }
}

int point_reader_open(PointReaderStart *start, motes_file *file, motes_rows_in *in) {
    PointReader *reader = file->state = memory_new(sizeof *reader);
    bridge_layout(in->wanted, in->wanted_count, &reader->wanted);
    reader->file = file;
    reader->in = in;
    reader->lines = (Lines){string_copy(file->path), file->stream, file->length, .borrows = true};
    Error error = {0};
    return bridge_report(file, start(reader, &error) && describe_columns(reader, in), &error);
}

int point_reader_read(motes_file *file, uint32_t first, uint32_t count, void *rows) {
    PointReader *reader = file->state;
    Error error = {0};
    bool ok = reader->read(reader, first, count, rows, &error);
    if (ok && first + count == reader->count) note_tiny_values(reader);
    return bridge_report(file, ok, &error);
}

void point_reader_close(motes_file *file) {
    PointReader *reader = file->state;
    if (!reader) return;
    if (reader->state) reader->free_state(reader->state);
    lines_close(&reader->lines);
    strings_free(&reader->names);
    free(reader);
}
