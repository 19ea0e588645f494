#include "behaviour/code.h"

#include "lib/path.h"

// The name of each of the source's files.
static Strings name_files(const Source *source) {
    Strings names = {0};
    strings_add(&names, CODE_SHADER);
    array_each (include, &source->includes) {
        if (!include->is_first) continue;
        uint32_t from = include->directive->file;
        char *beside = path_beside(source->files.items[from].path, include->name);
        bool is_beside = string_is(beside, source->files.items[include->file].path);
        char *name = path_beside(is_beside ? names.items[from] : CODE_SHADER, include->name);
        array_push(&names, name);
        free(beside);
    }
    return names;
}

Pairs code_of(const Behaviour *behaviour, Pairs *paths) {
    const Source *source = &behaviour->shader->source;
    // In a build folder, that is a link to the checkout.
    char *folder = path_join(behaviour->shader->prelude->library, "motes"),
         *library = path_real(folder);
    Strings names = name_files(source);
    Pairs code = {0};
    for (size_t i = behaviour_info(behaviour)->shader_source ? 1 : 0; i < names.count; i++) {
        const SourceFile *file = &source->files.items[i];
        if (path_is_inside(file->real_path, library)) continue;
        Text text = {0};
        watch_read((Watch *)&behaviour->files, file->path, SOURCE_MAX_BYTES, &text, &(Error){0});
        pairs_set(&code, names.items[i], text_string(&text));
        if (paths) pairs_set(paths, names.items[i], file->real_path);
        text_free(&text);
    }
    strings_free(&names);
    free(library);
    free(folder);
    return code;
}

bool code_is_same(const Pairs *a, const Pairs *b) {
    array_each (file, a)
        if (!string_is(file->value, pairs_get(b, file->name))) return false;
    return a->count == b->count;
}

char *code_name_beside(const Behaviour *behaviour, uint32_t file, const char *name) {
    Strings names = name_files(&behaviour->shader->source);
    char *beside = path_beside(names.items[file], name);
    strings_free(&names);
    return beside;
}

char *code_path(const char *shader, const char *name) {
    return string_is(name, CODE_SHADER) ? string_copy(shader) : path_beside(shader, name);
}

void code_hold(const HeldCode *held, const char *shader, Watch *watch) {
    array_each (file, held->code) {
        char *path = code_path(shader, file->name);
        if (held->wins || !path_is_file(path)) watch_hold(watch, path, file->value);
        free(path);
    }
}
