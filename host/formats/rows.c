#include "formats/rows.h"

#include "base/file.h"
#include "formats/formats.h"

#include <string.h>

const char *const points_keys[3] = {"motes_i", "motes_j", "motes_k"};

bool points_can_open(const char *path) {
    return formats_find(JOB_LOAD_POINTS, path);
}

void points_list_formats(Text *out) {
    for (size_t i = 0; formats_at(JOB_LOAD_POINTS, i); i++)
        text_format(out, " %s", formats_at(JOB_LOAD_POINTS, i)->extension);
}

PointFile *points_open(const char *path, const Layout *wanted, PointOptions options, Error *error) {
    FormatJob job = options.table_size ? JOB_LOAD_CELLS : JOB_LOAD_POINTS;
    const Format *format = formats_require(job, path, error);
    PointFile *file = format ? format->open_rows(path, wanted, options, error) : NULL;
    if (!file || file->rows.count || options.updates) return file;
    fail_at(error, path, 0, "it holds no points");
    points_close(file);
    return NULL;
}

void points_close(PointFile *file) {
    if (file) file->close(file);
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

// Where ids have gaps, a format that has no column for them gets them as one more field, unless a
// field has that name already.
static bool write_points(const Format *format, FILE *out, Rows *rows, Error *error) {
    if (rows->ids && !(format->traits & FORMAT_WRITES_IDS)) {
        Rows numbered = {rows->layout, rows->count, read_with_ids, rows};
        if (layout_add(&numbered.layout, "id", (Type){SCALAR_UINT, 1}))
            return format->write_points(out, &numbered, error);
    }
    return format->write_points(out, rows, error);
}

bool points_save(const char *path, Rows *rows, Error *error) {
    const Format *format = formats_require(JOB_SAVE_POINTS, path, error);
    NewFile file;
    if (!format || !new_file_open(&file, path, error)) return false;
    bool written = write_points(format, new_file_write_behind(&file), rows, error);
    return new_file_close(&file, written, error);
}

bool cells_check_path(const char *path, Error *error) {
    return formats_require(JOB_SAVE_CELLS, path, error);
}

bool cells_save(const char *path, Cells cells, Error *error) {
    const Format *format = formats_require(JOB_SAVE_CELLS, path, error);
    NewFile file;
    if (!format || !new_file_open(&file, path, error)) return false;
    bool written = format->write_cells(new_file_write_behind(&file), cells, error);
    return new_file_close(&file, written, error);
}

bool batches_next(Batches *batches, Error *error) {
    Rows *rows = batches->rows;
    batches->first += batches->count;
    batches->count = MIN(rows->count - batches->first, rows_batch(&rows->layout));
    if (batches->count && !ferror(batches->out)) {
        if (!batches->words)
            batches->words = memory_new(sizeof(Word) * batches->count * rows->layout.words);
        if (rows->read(rows, batches->first, batches->count, batches->words, error)) return true;
        batches->failed = true;
    }
    free(batches->words);
    batches->words = NULL;
    return false;
}
