#include "parts/series/series.h"

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "parts/vtk/xml.h"

#include <SDL_stdinc.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *start, *end;
    int width;
} Placeholder;

// Finds the %d or %0Nd in the file name. False unless there is exactly one.
static bool find_placeholder(const char *path, Placeholder *placeholder) {
    int found = 0;
    for (const char *c = path_name(path); (c = strchr(c, '%')); c++) {
        size_t digits = c[1] == '0' ? strspn(c + 1, "0123456789") : 0;
        if (digits > 3 || c[1 + digits] != 'd') continue;
        *placeholder = (Placeholder){c, c + digits + 2, digits ? (int)strtol(c + 1, NULL, 10) : 0};
        found++;
    }
    return found == 1;
}

bool series_is_pattern(const char *path) {
    Placeholder placeholder;
    return find_placeholder(path, &placeholder);
}

char *series_path(const char *pattern, uint64_t number) {
    Placeholder placeholder;
    if (!find_placeholder(pattern, &placeholder)) return string_copy(pattern);
    return string_format("%.*s%0*" PRIu64 "%s", (int)(placeholder.start - pattern), pattern,
                         placeholder.width, number, placeholder.end);
}

// XML has no way to write bytes that are not UTF-8, or most control characters.
static bool check_fits_index(const char *pattern, Error *error) {
    const char *name = path_name(pattern);
    char *valid = SDL_iconv_string("UTF-8", "UTF-8", name, strlen(name) + 1);
    bool ok = string_is(valid, name);
    SDL_free(valid);
    for (const char *c = name; *c; c++) ok &= (unsigned char)*c >= ' ' || strchr("\t\r\n", *c);
    return ok ||
           fail_at(error, pattern, 0,
                   "ParaView's index can only hold a name that is printable UTF-8; choose another");
}

bool series_check_writable(const char *pattern, uint64_t number, Error *error) {
    if (series_is_pattern(pattern) && path_has_extension(pattern, ".vtp") &&
        !check_fits_index(pattern, error))
        return false;
    char *path = series_path(pattern, number);
    bool ok = (!series_is_pattern(pattern) || file_make_folders(path, error)) &&
              file_check_writable(path, error);
    free(path);
    return ok;
}

// The pattern without its number, or the separators that set the number apart.
static char *index_path(const char *pattern, Placeholder placeholder) {
    static const char separators[] = "_-. ";
    const char *name = path_name(pattern),
               *extension = MAX(path_extension(pattern), placeholder.end);
    while (placeholder.start > name && strchr(separators, placeholder.start[-1]))
        placeholder.start--;
    while (placeholder.start == name && placeholder.end < extension &&
           strchr(separators, *placeholder.end))
        placeholder.end++;
    bool nameless = placeholder.start == name && placeholder.end == extension;
    return string_format("%.*s%.*s%s.pvd", (int)(placeholder.start - pattern), pattern,
                         (int)(extension - placeholder.end), placeholder.end,
                         nameless ? "series" : "");
}

bool series_save_index(const char *pattern, const SeriesEntry *entries, size_t count,
                       Error *error) {
    Placeholder placeholder;
    if (!find_placeholder(pattern, &placeholder))
        return fail_at(error, pattern, 0, "a series needs one number in its name, such as %%05d");
    char *path = index_path(pattern, placeholder);
    NewFile file;
    bool opened = new_file_open(&file, path, error);
    free(path);
    if (!opened) return false;
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
          file.stream);
    for (size_t i = 0; i < count; i++) {
        char *name = series_path(path_name(pattern), entries[i].number);
        fputs("<DataSet", file.stream);
        xml_attribute(file.stream, "timestep", number_double(entries[i].time).text);
        xml_attribute(file.stream, "file", name);
        fputs("/>\n", file.stream);
        free(name);
    }
    fputs("</Collection>\n</VTKFile>\n", file.stream);
    return new_file_close(&file, true, error);
}
