#include "lib/path.h"

#include <dirent.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

char *path_join(const char *folder, const char *name) {
    if (name[0] == '/' || string_is(folder, ".")) return string_copy(name);
    return string_format("%s/%s", string_is(folder, "/") ? "" : folder, name);
}

char *path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return string_copy(".");
    return string_format("%.*s", MAX((int)(slash - path), 1), path);
}

char *path_beside(const char *from, const char *name) {
    char *folder = path_folder(from);
    char *path = path_join(folder, name);
    free(folder);
    return path;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

char *path_stem(const char *path) {
    const char *name = path_name(path);
    return string_format("%.*s", (int)(path_extension(path) - name), name);
}

bool path_has_extension(const char *path, const char *extension) {
    return strcasecmp(path_extension(path), extension) == 0;
}

char *path_real(const char *path) {
    char *real = realpath(path, NULL);
    if (real) return real;
    char *folder = path_folder(path), *real_folder = realpath(folder, NULL);
    real = real_folder ? path_join(real_folder, path_name(path)) : string_copy(path);
    free(real_folder);
    free(folder);
    return real;
}

char *path_relative(const char *from, const char *path) {
    char *start = path_real(from), *end = path_real(path);
    size_t shared = 0;
    for (size_t i = 0; start[i] && start[i] == end[i]; i++)
        if (start[i] == '/') shared = i + 1;
    Text out = {0};
    for (const char *c = start + shared; shared && *c; c++)
        if (*c == '/') text_add(&out, "../");
    text_add(&out, end + shared);
    free(start);
    free(end);
    return text_take(&out);
}

bool path_is_same(const char *a, const char *b) {
    if (!a || !b) return false;
    char *real_a = path_real(a), *real_b = path_real(b);
    bool same = string_is(real_a, real_b);
    free(real_a);
    free(real_b);
    return same;
}

bool path_is_inside(const char *path, const char *folder) {
    char *real = path_real(path);
    bool is_inside = string_starts(real, folder) && real[strlen(folder)] == '/';
    free(real);
    return is_inside;
}

bool path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

Strings path_list(const char *folder) {
    Strings paths = {0};
    DIR *stream = opendir(folder);
    if (!stream) return paths;
    for (struct dirent *entry; (entry = readdir(stream));)
        if (entry->d_name[0] != '.') array_push(&paths, path_join(folder, entry->d_name));
    closedir(stream);
    strings_sort(&paths);
    return paths;
}

char *path_of_user(const char *variable, const char *usual, const char *name) {
    const char *folder = getenv(variable), *home = getenv("HOME");
    const char *slash = *name ? "/" : "";
    if (folder && *folder == '/') return string_format("%s/motes%s%s", folder, slash, name);
    if (!home || !*home) return NULL;
    return string_format("%s/%s/motes%s%s", home, usual, slash, name);
}
