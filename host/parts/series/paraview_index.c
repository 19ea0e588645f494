// The .pvd file through which ParaView opens numbered .vtp files as one.
#include "parts/built.h"
#include "parts/series/series.h"

#ifdef MOTES_WITH_VTK

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "parts/vtk/xml.h"
#include "run/numbered.h"

#include <SDL_stdinc.h>
#include <string.h>

// XML has no way to write bytes that are not UTF-8, or most control characters.
bool series_check_index(const char *pattern, Error *error) {
    const char *name = path_name(pattern);
    char *valid = SDL_iconv_string("UTF-8", "UTF-8", name, strlen(name) + 1);
    bool ok = string_is(valid, name);
    SDL_free(valid);
    for (const char *c = name; *c; c++) ok &= (unsigned char)*c >= ' ' || strchr("\t\r\n", *c);
    if (ok) return true;
    return fail_at(error, pattern, 0,
                   "ParaView's index can only hold a name that is printable UTF-8; choose another");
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
    if (!numbered_find(pattern, &placeholder))
        return fail_at(error, pattern, 0, "a series needs one number in its name, such as %%05d");
    char *path = index_path(pattern, placeholder);
    NewFile file;
    bool opened = new_file_open(&file, path, error);
    free(path);
    if (!opened) return false;
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
          file.stream);
    for (size_t i = 0; i < count; i++) {
        char *name = numbered_path(path_name(pattern), entries[i].number);
        fputs("<DataSet", file.stream);
        xml_attribute(file.stream, "timestep", number_double(entries[i].time).text);
        xml_attribute(file.stream, "file", name);
        fputs("/>\n", file.stream);
        free(name);
    }
    fputs("</Collection>\n</VTKFile>\n", file.stream);
    return new_file_close(&file, true, error);
}

#endif
