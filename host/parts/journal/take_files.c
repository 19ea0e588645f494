#include "parts/journal/take_files.h"

#include "formats/rows.h"
#include "lib/file.h"
#include "lib/path.h"
#include "parts/built.h"
#include "run/layer_keys.h"

#ifdef MOTES_WITH_SOUND
#include "parts/sound/source.h"
#endif

#include <sys/stat.h>
#include <xxhash.h>

static char *format_hash(uint64_t hash) {
    return string_format("%016jx", (uintmax_t)hash);
}

static uint64_t hash_string(const char *text, uint64_t seed) {
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

// Null if the file cannot be read.
static char *hash_file(const char *path) {
    enum { CHUNK = 1 << 20 };
    uint64_t size = 0, hash = 0;
    FILE *stream = file_open(path, &size, &(Error){0});
    if (!stream) return NULL;
    char *chunk = memory_new(CHUNK);
    for (size_t got; (got = fread(chunk, 1, CHUNK, stream));)
        hash = XXH3_64bits_withSeed(chunk, got, hash);
    free(chunk);
    fclose(stream);
    return format_hash(hash);
}

static void add_file(Pairs *list, const char *path) {
    char *hash = hash_file(path);
    if (hash) pairs_set(list, path, hash);
    free(hash);
}

static void add_file_in_use(TakeFiles *files, Pairs *list, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return;
    char *key = string_format("%jd %jd.%ld %s", (intmax_t)status.st_size,
                              (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec, path);
    char *hash = string_copy(pairs_get(&files->hashes, key));
    if (!hash) hash = hash_file(path);
    if (hash) {
        pairs_set(&files->hashes, key, hash);
        pairs_set(list, path, hash);
    }
    free(hash);
    free(key);
}

static bool loads_file(const Pair *key) {
    const char *name = layer_keys_has(key->name) ? path_name(key->name) : key->name;
    return string_is(name, KEY_LOAD) || string_starts(name, KEY_GRIDS);
}

// A scene's look may be changed for the final render, and its folder may move.
static char *hash_scene(const Scene *scene) {
    uint64_t hash = 0;
    array_each (key, &scene->keys) {
        if (string_starts(key->name, "render.") || string_starts(key->name, "window.")) continue;
        bool is_path = loads_file(key) || string_is(key->name, KEY_BEHAVIOUR) ||
                       string_starts(key->name, "audio.") || string_starts(key->name, KEY_LAYERS);
        hash = hash_string(key->name, hash);
        hash = hash_string(is_path ? path_name(key->value) : key->value, hash);
    }
    return format_hash(hash);
}

static void add_files_of(TakeFiles *files, Pairs *list, const Layer *layer) {
    const Scene *scene = &layer->setup.scene;
    if (scene->watch.count) {
        char *hash = hash_scene(scene);
        pairs_set(list, scene->path, hash);
        free(hash);
    }
    array_each (param, &layer->world->behaviour->params.list)
        if (param->form == FORM_FILE) add_file_in_use(files, list, param->text);
    array_each (other, &layer->setup.layers) add_files_of(files, list, *other);
}

Pairs take_files_list(TakeFiles *files, const Layer *layer) {
    Pairs list = {0};
    array_each (path, &files->named) add_file(&list, *path);
    if (!layer->world) return list;
    add_files_of(files, &list, layer);
#ifdef MOTES_WITH_SOUND
    const char *audio = source_of(&layer->setup.settings);
    if (!source_is_live(audio)) add_file_in_use(files, &list, audio);
#endif
    return list;
}

void take_files_name(TakeFiles *files, const Layer *layer, const char *path) {
    if (!path) return;
    if (path_has_extension(path, ".ini")) {
        array_each (key, &layer->setup.scene.keys)
            if (loads_file(key)) strings_add(&files->named, key->value);
        array_each (other, &layer->setup.layers) take_files_name(files, *other, path);
    } else if (path_has_extension(path, ".motes") || points_can_open(path)) {
        strings_add(&files->named, path);
    }
}

char *take_files_hash_code(const Behaviour *behaviour) {
    uint64_t hash = 0;
    array_each (file, &behaviour->files)
        hash = XXH3_64bits_withSeed(&file->content, sizeof file->content, hash);
    return format_hash(hash);
}

char *take_files_hash_plugin(const Behaviour *behaviour) {
    // The library is the first file that is read.
    return format_hash(behaviour->plugin ? behaviour->files.items[0].content : 0);
}

void take_files_free(TakeFiles *files) {
    strings_free(&files->named);
    pairs_free(&files->hashes);
}
