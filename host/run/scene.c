#include "run/scene.h"

#include "behaviour/locate.h"
#include "lib/path.h"
#include "run/layer_keys.h"
#include "run/presets.h"
#include "run/scene_file.h"
#include "run/setup.h"

char *scene_resolve_target(const char *from, const char *target) {
    if (!strpbrk(target, "./")) return string_copy(target);
    return locate_beside(from, target);
}

// An item's key wins over its array's, whichever line comes first.
static void put_items_last(Pairs *keys) {
    Pairs all = *keys;
    *keys = (Pairs){0};
    array_each (key, &all)
        if (!strchr(key->name, '[')) array_push(keys, *key);
    array_each (key, &all)
        if (strchr(key->name, '[')) array_push(keys, *key);
    array_free(&all);
}

static bool gives_path(const Pair *key) {
    const char *name = layer_keys_has(key->name) ? path_name(key->name) : key->name;
    if (string_is(name, KEY_LOAD) || string_starts(name, KEY_GRIDS)) return true;
    const SetupHooks *keeper = settings_entry_keeper(name);
    return keeper && keeper->is_path && keeper->is_path(key->value);
}

bool scene_read(Scene *scene, const char *path, Error *error) {
    *scene = (Scene){.path = string_copy(path)};
    Text text = {0};
    bool ok = watch_read(&scene->watch, path, SCENE_FILE_LIMIT, &text, error) &&
              scene_file_parse(path, &text, &scene->keys, error);
    text_free(&text);
    put_items_last(&scene->keys);
    array_each (key, &scene->keys) {
        char *value = key->value, *name = key->name;
        key->name = layer_keys_tidy(name);
        free(name);
        if (string_is(key->name, KEY_BEHAVIOUR) || string_starts(key->name, KEY_LAYERS))
            key->value = scene_resolve_target(path, value);
        if (gives_path(key)) key->value = locate_beside(path, value);
        if (key->value != value) free(value);
    }
    return ok;
}

bool scene_read_target(Scene *scene, const char *target, Error *error) {
    Strings files = path_is_file(target) ? (Strings){0} : presets_installed();
    const char *path = target;
    array_each (file, &files)
        if (string_is(path_name(*file), target)) path = *file;
    bool ok = scene_read(scene, path, error);
    strings_free(&files);
    return ok;
}

static bool read_config_file(const char *path, Pairs *keys, Error *error) {
    Scene file = {0};
    Settings trial = settings_create();
    bool ok = scene_read(&file, path, error) && settings_suggest(&trial, &file.keys, path, error);
    array_each (key, &file.keys) {
        bool is_for_scene = string_starts(key->name, "parameters.") ||
                            string_starts(key->name, KEY_GRIDS) || string_is(key->name, KEY_LOAD) ||
                            layer_keys_has(key->name);
        if (ok && is_for_scene)
            ok = fail_at(error, path, key->line,
                         "%s belongs to one behaviour, so put it in a scene", key->name);
        pairs_set(keys, key->name, key->value);
    }
    settings_free(&trial);
    scene_free(&file);
    return ok;
}

bool scene_read_config(Pairs *keys, Error *error) {
    char *bundled = locate_data("config/default.ini");
    bool ok = read_config_file(bundled, keys, error);
    free(bundled);
    static const char *const names[] = {"default.ini", "config.ini"};
    for (size_t i = 0; ok && i < COUNT_OF(names); i++) {
        char *path = locate_user_config(names[i]);
        if (path && path_is_file(path)) ok = read_config_file(path, keys, error);
        free(path);
    }
    return ok;
}

Scene scene_copy(const Scene *scene) {
    Scene copy = {.path = string_copy(scene->path),
                  .keys = pairs_copy(&scene->keys),
                  .is_preset = scene->is_preset,
                  .files_are_unused = scene->files_are_unused};
    watch_include(&copy.watch, &scene->watch);
    return copy;
}

int scene_line_of(const Scene *scene, const char *name) {
    array_each (key, &scene->keys)
        if (string_is(key->name, name)) return key->line;
    return 0;
}

void scene_free(Scene *scene) {
    free(scene->path);
    pairs_free(&scene->keys);
    watch_free(&scene->watch);
    *scene = (Scene){0};
}

char *scene_name_behaviour(const char *from, const Behaviour *behaviour) {
    char *name = path_stem(behaviour->path);
    Pairs installed = locate_installed();
    if (strchr(name, '.') || !path_is_same(pairs_get(&installed, name), behaviour->path)) {
        free(name);
        name = path_relative(from, behaviour->path);
    }
    pairs_free(&installed);
    return name;
}
