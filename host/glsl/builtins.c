#include "glsl/builtins.h"

#include "lib/file.h"
#include "lib/path.h"

char *builtins_path(const char *library) {
    return path_join(library, "names.md");
}

// A row is: | `signature` | help |
static void read_row(Builtins *builtins, char *row, int line) {
    if (!string_starts(row, "| `")) return;
    char *rest = row + strlen("| `"), *signature = strsep(&rest, "`");
    strsep(&rest, "|");
    if (!rest) return;
    const char *end = signature + strcspn(signature, "("), *name = end;
    while (name > signature && name[-1] != ' ') name--;
    array_push(builtins,
               (Builtin){string_copy(signature), string_format("%.*s", (int)(end - name), name),
                         string_copy(string_trim(strsep(&rest, "|"))), line});
}

Builtins builtins_read(const char *library) {
    char *path = builtins_path(library);
    Text text = {0};
    file_read(path, 1 << 20, &text, &(Error){0});
    Builtins builtins = {0};
    char *rest = text.data;
    for (int line = 1; rest; line++) read_row(&builtins, strsep(&rest, "\n"), line);
    text_free(&text);
    free(path);
    return builtins;
}

void builtins_free(Builtins *builtins) {
    array_each (builtin, builtins) {
        free(builtin->signature);
        free(builtin->name);
        free(builtin->help);
    }
    array_free(builtins);
}
