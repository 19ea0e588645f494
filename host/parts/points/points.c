#include "parts/points/points.h"

#include "base/file.h"
#include "base/path.h"
#include "parts/points/formats.h"

#include <string.h>

const char *const points_keys[3] = {"motes_i", "motes_j", "motes_k"};

typedef struct {
    const char *extension;
    bool (*open)(PointReader *reader, Error *error);
    bool (*write)(FILE *out, Rows *rows, Error *error);
    bool (*write_grid)(FILE *out, Cells cells, Error *error);
} Format;

static const Format formats[] = {
    {".csv", csv_open, csv_write, csv_write_grid},
    {".ply", ply_open, ply_write},
    {".npy", npy_open, npy_write, npy_write_grid},
    {".xyz", csv_open, xyz_write},
    {".txt", csv_open},
    {".pts", csv_open},
    {".tsv", csv_open},
    {".obj", surface_open},
    {".stl", surface_open},
    {".gltf", surface_open},
    {".glb", surface_open},
    {".vtp", .write = vtp_write},
    {".vti", .write_grid = vti_write},
};

typedef enum { LOAD, SAVE, LOAD_GRID, SAVE_GRID } Job;

static bool can_do(const Format *format, Job job) {
    switch (job) {
    case LOAD: return format->open;
    case SAVE: return format->write;
    case LOAD_GRID: return format->open == csv_open || format->open == npy_open;
    default: return format->write_grid;
    }
}

static void list_formats(Job job, Text *out) {
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (can_do(format, job)) text_format(out, " %s", format->extension);
}

static const Format *find_format(const char *path, Job job, Error *error) {
    static const char *const jobs[] = {"load points", "save points", "load a grid", "save a grid"};
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (path_has_extension(path, format->extension) && can_do(format, job)) return format;
    Text known = {0};
    list_formats(job, &known);
    fail_at(error, path, 0, "cannot %s in this format; use one of%s", jobs[job], known.data);
    text_free(&known);
    return NULL;
}

bool points_can_open(const char *path) {
    return find_format(path, LOAD, &(Error){0});
}

void points_list_formats(Text *out) {
    list_formats(LOAD, out);
}

bool points_check_grid_path(const char *path, Error *error) {
    return find_format(path, SAVE_GRID, error);
}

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

bool points_match(PointReader *reader, size_t count, int line, Error *error) {
    const PointOptions *options = &reader->options;
    if ((options->columns && !rename_columns(reader, count, error)) ||
        !columns_match(&reader->names, reader->wanted, options, &reader->map, error))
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

PointFile *points_open(const char *path, const Layout *wanted, PointOptions options, Error *error) {
    const Format *format = find_format(path, options.grid ? LOAD_GRID : LOAD, error);
    if (!format) return NULL;
    PointReader *reader = memory_new(sizeof *reader);
    reader->file.rows.context = reader;
    reader->wanted = wanted;
    reader->options = options;
    if (!lines_open(&reader->lines, path, error) || !format->open(reader, error) ||
        !(reader->file.rows.count || options.updates ||
          fail_at(error, path, 0, "it holds no points"))) {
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

// Where ids have gaps, a format that has no column for them gets them as one more field.
static bool write_rows(const Format *format, FILE *out, Rows *rows, Error *error) {
    Rows numbered = {rows->layout, rows->count, read_with_ids, rows};
    bool adds_ids = rows->ids && format->write != csv_write && format->write != npy_write &&
                    !layout_find(&rows->layout, "id") &&
                    layout_add(&numbered.layout, "id", (Type){SCALAR_UINT, 1});
    return format->write(out, adds_ids ? &numbered : rows, error);
}

bool points_save(const char *path, Rows *rows, Error *error) {
    const Format *format = find_format(path, SAVE, error);
    NewFile file;
    return format && new_file_open(&file, path, error) &&
           new_file_close(&file, write_rows(format, new_file_write_behind(&file), rows, error),
                          error);
}

bool points_save_grid(const char *path, Cells cells, Error *error) {
    const Format *format = find_format(path, SAVE_GRID, error);
    NewFile file;
    return format && new_file_open(&file, path, error) &&
           new_file_close(&file, format->write_grid(new_file_write_behind(&file), cells, error),
                          error);
}
