#include "run/presets.h"

#include "behaviour/locate.h"
#include "lib/number.h"
#include "lib/path.h"
#include "run/layer_keys.h"
#include "run/scene.h"

#include <string.h>
#include <strings.h>

// Takes the folder's path, which may be null.
static void add_scenes_in(char *folder, Strings *files) {
    Strings paths = folder ? path_list(folder) : (Strings){0};
    array_each (path, &paths)
        if (path_has_extension(*path, ".ini") && !string_is(path_name(*path), "default.ini"))
            strings_add(files, *path);
    strings_free(&paths);
    free(folder);
}

Strings presets_installed(void) {
    Strings files = {0};
    add_scenes_in(locate_data("config"), &files);
    add_scenes_in(locate_user_config("scenes"), &files);
    return files;
}

// Whether the scene names the behaviour's file. An installed scene need only have its name, so that
// a copy of a bundled behaviour has the presets of the original.
static bool is_preset_of(const char *file, const char *behaviour, bool is_installed) {
    Scene scene = {0};
    const char *target =
        scene_read(&scene, file, &(Error){0}) ? pairs_get(&scene.keys, KEY_BEHAVIOUR) : NULL;
    bool is_preset = false;
    // A scene of several layers is a piece of its own.
    array_each (key, &scene.keys)
        if (is_installed && string_starts(key->name, KEY_LAYERS)) target = NULL;
    if (target) {
        bool is_name = !strpbrk(target, "./");
        char *own_name = path_stem(behaviour), *name = path_stem(target);
        char *path = is_name ? NULL : locate_saved_behaviour(target, &(Error){0});
        is_preset = path_is_same(path, behaviour) ||
                    ((is_installed || is_name) && string_is(name, own_name));
        free(path);
        free(name);
        free(own_name);
    }
    scene_free(&scene);
    return is_preset;
}

static bool has_file(const Strings *files, const char *path) {
    array_each (file, files)
        if (path_is_same(*file, path)) return true;
    return false;
}

Strings presets_list(const char *path, const char *shader) {
    Strings presets = {0}, files = presets_installed();
    size_t installed = files.count;
    char *real = path_real(shader);
    add_scenes_in(path_folder(path), &files);
    add_scenes_in(path_folder(real), &files);
    for (size_t i = 0; i < files.count; i++)
        if (is_preset_of(files.items[i], path, i < installed) &&
            !has_file(&presets, files.items[i]))
            strings_add(&presets, files.items[i]);
    free(real);
    strings_free(&files);
    return presets;
}

const char *presets_choose(const Strings *files, const char *behaviour, const char *name) {
    char *names[] = {string_format("%s.ini", name),
                     string_format("%s-%s.ini", behaviour ? behaviour : "", name)};
    // The panel shows a hyphen as a space.
    for (char *c = names[1]; (c = strchr(c, ' '));) *c = '-';
    // The user's come last, and so win over a bundled one of the same name.
    const char *found = NULL;
    array_each (file, files)
        if (!strcasecmp(path_name(*file), names[0]) || !strcasecmp(path_name(*file), names[1]))
            found = *file;
    free(names[0]);
    free(names[1]);
    double number = 0;
    if (!found && behaviour && number_parse_count(name, &number) && number < (double)files->count)
        found = files->items[(size_t)number];
    return found;
}
