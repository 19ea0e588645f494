#include "run/scene.h"

#include "base/path.h"
#include "behaviour/locate.h"
#include "run/presets.h"
#include "run/scene_file.h"

char *scene_resolve_target(const char *from, const char *target) {
    if (!strpbrk(target, "./")) return string_copy(target);
    return locate_beside(from, target);
}

// An item's key wins over its array's, whichever line comes first.
static void put_items_last(Pairs *keys) {
    Pairs all = *keys;
    *keys = (Pairs){0};
    for (int items = 0; items < 2; items++)
        array_each (key, &all)
            if ((strchr(key->name, '[') != NULL) == items) array_push(keys, *key);
    array_free(&all);
}

bool scene_read(Scene *scene, const char *path, Error *error) {
    *scene = (Scene){.path = string_copy(path)};
    Text text = {0};
    bool ok = watch_read(&scene->watch, path, SCENE_FILE_LIMIT, &text, error) &&
              scene_file_parse(path, &text, &scene->keys, error);
    text_free(&text);
    put_items_last(&scene->keys);
    array_each (key, &scene->keys) {
        char *value = key->value;
        if (string_is(key->name, KEY_BEHAVIOUR)) key->value = scene_resolve_target(path, value);
        if (string_is(key->name, KEY_LOAD) || string_starts(key->name, KEY_GRIDS))
            key->value = locate_beside(path, value);
        if (string_is(key->name, KEY_AUDIO) && score_is_source(value) && !score_is_live(value))
            key->value = locate_beside(path, value);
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

bool scene_read_config(Pairs *keys, Error *error) {
    char *paths[] = {locate_data("config/default.ini"), locate_user_config("default.ini"),
                     locate_user_config("config.ini")};
    Settings trial = settings_create();
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Scene file = {0};
        if (ok && (i == 0 || (paths[i] && path_is_file(paths[i]))))
            ok = scene_read(&file, paths[i], error) &&
                 settings_suggest(&trial, &file.keys, paths[i], error);
        array_each (key, &file.keys) {
            if (ok && (string_starts(key->name, "parameters.") ||
                       string_starts(key->name, KEY_GRIDS) || string_is(key->name, KEY_LOAD)))
                ok = fail_at(error, paths[i], key->line,
                             "%s belongs to one behaviour, so put it in a scene", key->name);
            pairs_set(keys, key->name, key->value);
        }
        scene_free(&file);
        free(paths[i]);
    }
    settings_free(&trial);
    return ok;
}

Scene scene_copy(const Scene *scene) {
    Scene copy = {.path = string_copy(scene->path),
                  .keys = pairs_copy(&scene->keys),
                  .is_preset = scene->is_preset};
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
