#include "behaviour/locate.h"

#include "base/file.h"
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

char *locate_header(void) {
    return in_tree("data/include", MOTES_INCLUDE_FROM_BIN, "motes/plugin.h");
}

static char *bundled_plugins(void) {
    return in_tree("plugins", MOTES_PLUGINS_FROM_BIN, ".");
}

bool locate_is_bundled_plugin(const char *path) {
    char *folder = bundled_plugins();
    bool is_inside = path_is_inside(path, folder);
    free(folder);
    return is_inside;
}

char *locate_user_config(const char *name) {
    return path_of_user("XDG_CONFIG_HOME", ".config", name);
}

static char *user_data(const char *name) {
    return path_of_user("XDG_DATA_HOME", ".local/share", name);
}

static bool is_behaviour_file(const char *path) {
    return path_has_extension(path, ".so") || path_has_extension(path, ".comp");
}

// The first file NAME + `ending` in the folder or in its build folder, or null.
static char *file_in(const char *folder, const char *name, const char *ending) {
    char *path = NULL;
    for (int built = 0; built < 2 && !path; built++) {
        char *file = string_format("%s%s%s", built ? "build/" : "", name, ending);
        path = path_join(folder, file);
        if (!path_is_file(path)) string_replace(&path, NULL);
        free(file);
    }
    return path;
}

// The same for a plugin's own folder, which is called NAME unless it has been renamed.
static char *plugin_file_in(const char *folder, const char *ending) {
    char *real = path_real(folder), *path = file_in(real, path_name(real), ending);
    char *header = path_join(real, "motes/plugin.h");
    Strings entries = !path && path_is_file(header) ? path_list(real) : (Strings){0};
    array_each (entry, &entries) {
        char *name = path_stem(*entry);
        if (!path && path_has_extension(*entry, ".comp")) path = file_in(real, name, ending);
        free(name);
    }
    strings_free(&entries);
    free(header);
    free(real);
    return path;
}

// Takes the path, which may be null. The first of each name wins.
static void offer(char *path, Pairs *found) {
    char *name = path ? path_stem(path) : NULL;
    if (name && !pairs_get(found, name)) pairs_set(found, name, path);
    free(name);
    free(path);
}

static void search(const char *folder, Pairs *found) {
    if (!folder || !*folder) return;
    offer(plugin_file_in(folder, ".so"), found);
    Strings entries = path_list(folder);
    // Libraries first, so that a plugin is taken before its own shader.
    array_each (entry, &entries)
        if (!path_has_extension(*entry, ".comp"))
            offer(is_behaviour_file(*entry) ? string_copy(*entry) : plugin_file_in(*entry, ".so"),
                  found);
    array_each (entry, &entries)
        if (path_has_extension(*entry, ".comp")) offer(string_copy(*entry), found);
    strings_free(&entries);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Pair *)a)->name, ((const Pair *)b)->name);
}

// A name or a folder that is not on the search path. A plugin that is not built gives its C file.
static char *find_here(const char *target) {
    static const char *const endings[] = {".so", ".c"};
    char *path = NULL;
    for (size_t i = 0; i < COUNT_OF(endings) && !path; i++)
        if (!(path = plugin_file_in(target, endings[i]))) path = file_in(".", target, endings[i]);
    return path ? path : file_in(".", target, ".comp");
}

bool locate_is_found_first(const char *name) {
    char *path = locate_data("config/found-first.txt"), *line = string_format("\n%s\n", name);
    Text list = {0};
    bool is_listed =
        file_read(path, 1 << 16, &list, &(Error){0}) && strstr(text_string(&list), line);
    text_free(&list);
    free(line);
    free(path);
    return is_listed;
}

// Whether the user has a behaviour of this name: among those `found`, in any letter case, or in the
// current folder.
static bool has_rival(const Pair *bundled, const Pairs *found) {
    array_each (own, found)
        if (!strcasecmp(own->name, bundled->name)) return true;
    char *here = find_here(bundled->name);
    bool is_other = here && !path_is_same(here, bundled->value);
    free(here);
    return is_other;
}

static void search_bundled(Pairs *found) {
    char *plugins = bundled_plugins(), *examples = locate_data("examples");
    Pairs bundled = {0};
    search(plugins, &bundled);
    search(examples, &bundled);
    array_each (pair, &bundled)
        if (!has_rival(pair, found) || locate_is_found_first(pair->name))
            offer(string_copy(pair->value), found);
    pairs_free(&bundled);
    free(examples);
    free(plugins);
}

Pairs locate_behaviours(void) {
    Pairs found = {0};
    char *list = string_copy(getenv("MOTES_PLUGIN_PATH"));
    for (char *rest = list; rest;) search(strsep(&rest, ":"), &found);
    free(list);
    char *folders[] = {user_data("plugins"), user_data("")};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        search(folders[i], &found);
        free(folders[i]);
    }
    search_bundled(&found);
    if (found.count) qsort(found.items, found.count, sizeof(Pair), compare_names);
    return found;
}

char *locate_behaviour(const char *target, Error *error) {
    if (is_behaviour_file(target)) return string_copy(target);
    Pairs known = strchr(target, '/') ? (Pairs){0} : locate_behaviours();
    char *path = string_copy(pairs_get(&known, target));
    if (!path && *target) path = find_here(target);
    Nearest nearest = {.wrong = target};
    array_each (pair, &known) {
        if (!path && !strcasecmp(pair->name, target)) path = string_copy(pair->value);
        nearest_offer(&nearest, pair->name);
    }
    pairs_free(&known);
    if (path && is_behaviour_file(path)) return path;
    if (path)
        fail(error,
             "%s is not built: in its folder, run meson setup build && meson compile -C build",
             path);
    else if (strpbrk(target, "./"))
        fail(error,
             "'%.200s' is not a behaviour: give a name, a built plugin's folder, or a .comp, .so, "
             ".ini or .motes file",
             target);
    else
        fail(error, "unknown behaviour '%.200s'%s", target, nearest.hint);
    free(path);
    return NULL;
}
