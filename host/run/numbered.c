#include "run/numbered.h"

#include "base/new_file.h"
#include "lib/path.h"

#include <inttypes.h>
#include <string.h>

bool numbered_find(const char *path, Placeholder *placeholder) {
    int found = 0;
    for (const char *c = path_name(path); (c = strchr(c, '%')); c++) {
        size_t digits = c[1] == '0' ? strspn(c + 1, "0123456789") : 0;
        if (digits > 3 || c[1 + digits] != 'd') continue;
        *placeholder = (Placeholder){c, c + digits + 2, digits ? (int)strtol(c + 1, NULL, 10) : 0};
        found++;
    }
    return found == 1;
}

bool numbered_is_pattern(const char *path) {
    Placeholder placeholder;
    return numbered_find(path, &placeholder);
}

char *numbered_path(const char *pattern, uint64_t number) {
    Placeholder placeholder;
    if (!numbered_find(pattern, &placeholder)) return string_copy(pattern);
    return string_format("%.*s%0*" PRIu64 "%s", (int)(placeholder.start - pattern), pattern,
                         placeholder.width, number, placeholder.end);
}

bool numbered_check_writable(const char *pattern, uint64_t number, Error *error) {
    char *path = numbered_path(pattern, number);
    bool ok = !numbered_is_pattern(pattern) || file_make_folders(path, error);
    if (ok) ok = file_check_writable(path, error);
    free(path);
    return ok;
}
