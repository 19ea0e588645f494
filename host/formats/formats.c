#include "formats/formats.h"

#include "base/parts.h"
#include "base/path.h"

static const Format core_rows[] = {{".png", FORMAT_IS_COMMON, .image_writer = &png_writer}, {0}};

static bool can_do(const Format *format, FormatJob job) {
    switch (job) {
    case JOB_LOAD_POINTS: return format->open_rows;
    case JOB_SAVE_POINTS: return format->write_points;
    case JOB_LOAD_CELLS: return format->traits & FORMAT_READS_CELLS;
    case JOB_SAVE_CELLS: return format->write_cells;
    case JOB_LOAD_PICTURE: return format->open_picture;
    default: return format->image_writer;
    }
}

// Counts `*index` down over the rows that suit, and returns the one at which it is 0.
static const Format *count_down(const Format *rows, FormatJob job, bool common, size_t *index) {
    for (const Format *format = rows; format->extension; format++) {
        bool is_common = format->traits & FORMAT_IS_COMMON;
        if (is_common != common || !can_do(format, job)) continue;
        if (*index == 0) return format;
        --*index;
    }
    return NULL;
}

const Format *formats_at(FormatJob job, size_t index) {
    const Format *found = count_down(core_rows, job, true, &index);
    for (const Formats *const *part = formats_list; *part && !found; part++)
        found = count_down((*part)->rows, job, true, &index);
    for (const Formats *const *part = formats_list; *part && !found; part++)
        found = count_down((*part)->rows, job, false, &index);
    return found;
}

const Format *formats_find(FormatJob job, const char *path) {
    for (size_t i = 0;; i++) {
        const Format *format = formats_at(job, i);
        if (!format || path_has_extension(path, format->extension)) return format;
    }
}

const Format *formats_require(FormatJob job, const char *path, Error *error) {
    static const char *const jobs[] = {
        [JOB_LOAD_POINTS] = "load points",     [JOB_SAVE_POINTS] = "save points",
        [JOB_LOAD_CELLS] = "load a grid",      [JOB_SAVE_CELLS] = "save a grid",
        [JOB_LOAD_PICTURE] = "load a picture", [JOB_SAVE_PICTURE] = "save a picture",
    };
    const Format *format = formats_find(job, path);
    if (format) return format;
    if (parts_explain(path_extension(path), error)) {
        error_locate(error, path, 0);
        return NULL;
    }
    Text known = {0};
    for (size_t i = 0; formats_at(job, i); i++)
        text_format(&known, " %s", formats_at(job, i)->extension);
    fail_at(error, path, 0, "cannot %s in this format%s%s", jobs[job],
            known.length ? "; use one of" : "", text_string(&known));
    text_free(&known);
    return NULL;
}
