#include "behaviour/locate.h"

#include "lib/path.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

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

char *locate_header(const char *name) {
    return in_tree("data/include", MOTES_INCLUDE_FROM_BIN, name);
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

char *locate_beside(const char *from, const char *name) {
    char *path = path_beside(from, name), *real = path_real(from);
    char *beside_real = path_beside(real, name);
    if (access(path, F_OK) != 0 && access(beside_real, F_OK) == 0) SWAP(path, beside_real);
    free(beside_real);
    free(real);
    return path;
}

static char *user_data(const char *name) {
    return path_of_user("XDG_DATA_HOME", ".local/share", name);
}

bool locate_is_installed(const char *path, const char *shader) {
    char *examples = locate_data("examples"), *own = user_data("plugins");
    char *real_own = own ? path_real(own) : NULL, *project = path_beside(shader, "meson.build");
    bool is_own_plugin = own && path_has_extension(path, ".so") && path_is_inside(shader, real_own);
    bool is_installed = locate_is_bundled_plugin(path) || path_is_inside(shader, examples) ||
                        (is_own_plugin && !path_is_file(project));
    free(project);
    free(real_own);
    free(own);
    free(examples);
    return is_installed;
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
    struct stat status;
    if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode)) return NULL;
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

// Adds the folder's behaviours to `found`, which may already have others of the same names.
static void search(const char *folder, Pairs *found) {
    if (!folder || !*folder) return;
    Pairs own = {0};
    offer(plugin_file_in(folder, ".so"), &own);
    Strings entries = path_list(folder);
    // Libraries first, so that a plugin is taken before its own shader.
    array_each (entry, &entries)
        if (!path_has_extension(*entry, ".comp"))
            offer(is_behaviour_file(*entry) ? string_copy(*entry) : plugin_file_in(*entry, ".so"),
                  &own);
    array_each (entry, &entries)
        if (path_has_extension(*entry, ".comp")) offer(string_copy(*entry), &own);
    strings_free(&entries);
    array_each (pair, &own) array_push(found, *pair);
    array_free(&own);
}

// The library that a folder, or a path without its extension, leads to. A plugin that is not built
// gives its C file.
static char *library_here(const char *target) {
    static const char *const endings[] = {".so", ".c"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        char *path = plugin_file_in(target, endings[i]);
        if (!path) path = file_in(".", target, endings[i]);
        if (path) return path;
    }
    return NULL;
}

// In a plugin's own folder, NAME.comp belongs to the plugin and is no behaviour by itself.
static char *shader_here(const char *name) {
    char *path = file_in(".", name, ".comp"), *source = path ? plugin_file_in(".", ".c") : NULL;
    char *plugin = source ? path_stem(source) : NULL;
    if (string_is(plugin, name)) string_replace(&path, NULL);
    free(plugin);
    free(source);
    return path;
}

// Takes the path, which may be null.
static void add_file(Pairs *found, const char *name, char *path) {
    if (path) array_push(found, (Pair){string_copy(name), path});
}

// The folders of plugins that are not bundled, in the order of the search.
static Strings own_folders(void) {
    Strings folders = {0};
    char *list = string_copy(getenv("MOTES_PLUGIN_PATH"));
    for (char *rest = list; rest;) strings_add(&folders, strsep(&rest, ":"));
    free(list);
    array_push(&folders, user_data("plugins"));
    array_push(&folders, user_data(""));
    return folders;
}

static void search_kind(const char *folder, const char *name, Pairs *found) {
    Strings entries = path_list(folder);
    array_each (entry, &entries) {
        char *stem = path_stem(*entry);
        if (!name || !strcasecmp(stem, name))
            add_file(found, stem,
                     path_has_extension(*entry, ".so") ? string_copy(*entry)
                                                       : file_in(*entry, stem, ".so"));
        free(stem);
    }
    strings_free(&entries);
}

Pairs locate_plugins(const char *kind, const char *name) {
    Pairs found = {0};
    Strings folders = own_folders();
    array_push(&folders, bundled_plugins());
    array_each (folder, &folders) {
        if (!*folder || !**folder) continue;
        char *path = path_join(*folder, kind);
        search_kind(path, name, &found);
        free(path);
    }
    strings_free(&folders);
    return found;
}

// They are listed once, since they do not change and every switch asks for them.
static const Pairs *bundled_behaviours(void) {
    static Pairs bundled;
    if (bundled.count) return &bundled;
    char *plugins = bundled_plugins(), *examples = locate_data("examples");
    search(plugins, &bundled);
    search(examples, &bundled);
    free(plugins);
    free(examples);
    return &bundled;
}

// Every name with each file that it could mean, in the order of the search. With `looks_here`, that
// takes in the current folder: for `name`, or if that is null for all the bundled names.
static Pairs search_all(bool looks_here, const char *name) {
    Pairs found = {0};
    Strings folders = own_folders();
    array_each (folder, &folders) search(*folder, &found);
    strings_free(&folders);
    if (looks_here && name) add_file(&found, name, shader_here(name));
    array_each (pair, bundled_behaviours()) {
        if (looks_here && (!name || !strcasecmp(name, pair->name)))
            add_file(&found, pair->name, shader_here(pair->name));
        add_file(&found, pair->name, string_copy(pair->value));
    }
    if (looks_here && name) add_file(&found, name, library_here(name));
    return found;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Pair *)a)->name, ((const Pair *)b)->name);
}

static Pairs list_names(bool looks_here) {
    Pairs all = search_all(looks_here, NULL), first = {0};
    array_each (pair, &all)
        if (!pairs_get(&first, pair->name)) pairs_set(&first, pair->name, pair->value);
    pairs_free(&all);
    if (first.count) qsort(first.items, first.count, sizeof(Pair), compare_names);
    return first;
}

Pairs locate_installed(void) {
    return list_names(false);
}

Pairs locate_behaviours(void) {
    return list_names(true);
}

static bool is_name(const char *target) {
    return !is_behaviour_file(target) && !strchr(target, '/') && !string_is(target, ".") &&
           !string_is(target, "..");
}

// Letter case counts only where it tells two names apart.
static char *find_name(const char *name, bool looks_here, Nearest *nearest) {
    Pairs all = search_all(looks_here, *name ? name : NULL);
    const char *exact = NULL, *similar = NULL;
    array_each (pair, &all) {
        if (!exact && string_is(pair->name, name)) exact = pair->value;
        if (!similar && !strcasecmp(pair->name, name)) similar = pair->value;
        nearest_offer(nearest, pair->name);
    }
    char *path = string_copy(exact ? exact : similar);
    pairs_free(&all);
    return path;
}

static char *locate(const char *target, bool looks_here, Error *error) {
    if (is_behaviour_file(target)) return string_copy(target);
    Nearest nearest = {.wrong = target};
    char *path = is_name(target) ? find_name(target, looks_here, &nearest) : library_here(target);
    if (!path && !is_name(target)) path = file_in(".", target, ".comp");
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
    else if (looks_here || *nearest.hint)
        fail(error, "unknown behaviour '%.200s'%s", target, nearest.hint);
    else
        fail(error,
             "unknown behaviour '%.200s'; one that is not installed needs a path, such as "
             "%.200s.comp or ./%.200s",
             target, target, target);
    free(path);
    return NULL;
}

char *locate_behaviour(const char *target, Error *error) {
    return locate(target, true, error);
}

char *locate_saved_behaviour(const char *target, Error *error) {
    return locate(target, false, error);
}

void locate_tell_of_hidden(const char *target, bool is_saved, const char *path,
                           Messages *messages) {
    if (!is_name(target)) return;
    Pairs all = search_all(!is_saved, target);
    array_each (pair, &all) {
        if (!string_is(pair->name, target) || path_is_same(pair->value, path)) continue;
        messages_notice(messages, "%s means %s, which hides %s; give a path to choose", target,
                        path, pair->value);
        break;
    }
    pairs_free(&all);
}
