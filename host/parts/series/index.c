// The file that lists a series, for the formats that have one.
#include "formats/format_file.h"
#include "lib/path.h"
#include "parts/series/series.h"
#include "run/numbered.h"

#include <string.h>

// The pattern without its number, or the separators that set the number apart.
static char *index_path(const char *pattern, Placeholder placeholder, const char *ending) {
    static const char separators[] = "_-. ";
    const char *name = path_name(pattern),
               *extension = MAX(path_extension(pattern), placeholder.end);
    while (placeholder.start > name && strchr(separators, placeholder.start[-1]))
        placeholder.start--;
    while (placeholder.start == name && placeholder.end < extension &&
           strchr(separators, *placeholder.end))
        placeholder.end++;
    bool nameless = placeholder.start == name && placeholder.end == extension;
    return string_format("%.*s%.*s%s%s", (int)(placeholder.start - pattern), pattern,
                         (int)(extension - placeholder.end), placeholder.end,
                         nameless ? "series" : "", ending);
}

bool series_save_index(const char *pattern, bool of_cells, const SeriesEntry *entries, size_t count,
                       Error *error) {
    const Format *format = formats_find(of_cells ? JOB_SAVE_CELLS : JOB_SAVE_POINTS, pattern);
    Placeholder placeholder;
    if (!format || !format->info.write_index || !format->info.index_extension ||
        !numbered_find(pattern, &placeholder))
        return true;
    motes_series_item *items = memory_new(count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = (motes_series_item){numbered_path(path_name(pattern), entries[i].number),
                                       entries[i].time};
    char *path = index_path(pattern, placeholder, format->info.index_extension);
    bool ok = format_file_save(
        format, path, (FormatCall){FORMAT_WRITE_INDEX, items, .count = (uint32_t)count}, error);
    for (size_t i = 0; i < count; i++) free((char *)items[i].name);
    free(items);
    free(path);
    return ok;
}
