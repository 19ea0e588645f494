#include "behaviour/locate.h"

#include "base/path.h"

#include <string.h>
#include <strings.h>

// The build tree has `data` and `plugins` beside the program. An installed tree has them at paths
// that are relative to it, so that it can be moved.
static char *in_tree(const char *built, const char *installed, const char *name) {
    char *program = path_real("/proc/self/exe");
    char *mark = path_beside(program, "data/config/default.ini");
    char *folder = path_beside(program, path_is_file(mark) ? built : installed);
    char *joined = path_join(folder, name), *path = path_real(joined);
    free(joined);
    free(folder);
    free(mark);
    free(program);
    return path;
}

char *locate_data(const char *name) {
    return in_tree("data", MOTES_DATA_FROM_BIN, name);
}

static char *in_user_folder(const char *variable, const char *usual, const char *name) {
    const char *folder = getenv(variable), *home = getenv("HOME");
    if (folder && *folder) return string_format("%s/motes/%s", folder, name);
    return home ? string_format("%s/%s/motes/%s", home, usual, name) : NULL;
}

char *locate_user_config(const char *name) {
    return in_user_folder("XDG_CONFIG_HOME", ".config", name);
}

char *locate_user_data(const char *name) {
    return in_user_folder("XDG_DATA_HOME", ".local/share", name);
}

static bool is_behaviour_file(const char *path) {
    return path_has_extension(path, ".so") || path_has_extension(path, ".comp");
}

// The library in a plugin's folder NAME: NAME.so, or build/NAME.so.
static char *library_in(const char *folder) {
    char *real = path_real(folder), *path = NULL;
    for (int built = 0; built < 2 && !path; built++) {
        path = string_format("%s/%s%s.so", real, built ? "build/" : "", path_name(real));
        if (!path_is_file(path)) string_replace(&path, NULL);
    }
    free(real);
    return path;
}

static void search(const char *folder, Pairs *found) {
    Strings entries = folder && *folder ? path_list(folder) : (Strings){0};
    // Backwards, so that NAME.so is taken before its own NAME.comp.
    for (size_t i = entries.count; i-- > 0;) {
        const char *entry = entries.items[i];
        char *path = is_behaviour_file(entry) ? string_copy(entry) : library_in(entry);
        char *name = path ? path_stem(path) : NULL;
        if (name && !pairs_get(found, name)) pairs_set(found, name, path);
        free(name);
        free(path);
    }
    strings_free(&entries);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Pair *)a)->name, ((const Pair *)b)->name);
}

Pairs locate_behaviours(void) {
    Pairs found = {0};
    char *list = string_copy(getenv("MOTES_PLUGIN_PATH"));
    for (char *rest = list; rest;) search(strsep(&rest, ":"), &found);
    free(list);
    char *folders[] = {locate_user_data("plugins"), locate_user_data(""),
                       in_tree("plugins", MOTES_PLUGINS_FROM_BIN, "."), locate_data("examples")};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        search(folders[i], &found);
        free(folders[i]);
    }
    if (found.count) qsort(found.items, found.count, sizeof(Pair), compare_names);
    return found;
}

char *locate_behaviour(const char *target, Error *error) {
    if (is_behaviour_file(target)) return string_copy(target);
    Pairs known = strchr(target, '/') ? (Pairs){0} : locate_behaviours();
    char *path = string_copy(pairs_get(&known, target));
    Nearest nearest = {.wrong = target};
    array_each (pair, &known) {
        if (!path && !strcasecmp(pair->name, target)) path = string_copy(pair->value);
        nearest_offer(&nearest, pair->name);
    }
    pairs_free(&known);
    if (!path && *target) path = library_in(target);
    if (!path && strpbrk(target, "./"))
        fail(error,
             "'%s' is not a behaviour: give a name, a built plugin's folder, or a .comp, .so, .ini "
             "or .motes file",
             target);
    else if (!path)
        fail(error, "unknown behaviour '%.200s'%s", target, nearest.hint);
    return path;
}
