#include "run/own_copy.h"

#include "base/new_file.h"
#include "behaviour/code.h"
#include "behaviour/locate.h"
#include "lib/path.h"

#include <unistd.h>

enum { LARGEST_FILE = 1 << 30 };

static char *copies_folder(void) {
    return path_of_user("XDG_DATA_HOME", ".local/share", "copies");
}

bool own_copy_is_needed(const Behaviour *behaviour) {
    const char *shader = behaviour->shader->source.files.items[0].path;
    return !path_is_file(shader) || locate_is_installed(behaviour->path, shader);
}

static size_t count_ups(const char *name) {
    size_t ups = 0;
    for (const char *at = name; at && (at = strstr(at, "../")); at++) ups++;
    return ups;
}

// A path for the behaviour in a folder that does not exist yet. It is `depth` folders further down,
// so that files which are named with "../" stay inside.
static char *new_path(const char *copies, const Behaviour *behaviour, size_t depth) {
    char *name = path_stem(behaviour->path);
    Text path = {0};
    text_format(&path, "%s/%s", copies, name);
    for (int number = 2; access(path.data, F_OK) == 0; number++) {
        path.length = 0;
        text_format(&path, "%s/%s-%d", copies, name, number);
    }
    for (; depth; depth--) text_add(&path, "/in");
    text_format(&path, "/%s", path_name(behaviour->path));
    free(name);
    return text_take(&path);
}

static bool write_new(const char *path, const char *bytes, size_t size, Error *error) {
    return file_make_folders(path, error) && file_write(path, bytes, size, error);
}

static bool copy_file(const char *from, const char *beside, const char *name, Error *error) {
    Text bytes = {0};
    char *path = path_beside(beside, name);
    bool ok = file_read(from, LARGEST_FILE, &bytes, error) &&
              write_new(path, bytes.data, bytes.length, error);
    free(path);
    text_free(&bytes);
    return ok;
}

// The library, and the libraries and data that were installed in a folder of its own with it.
static bool copy_plugin(const Behaviour *behaviour, const char *path, Error *error) {
    char *folder = path_folder(behaviour->path), *name = path_stem(behaviour->path);
    Strings files = string_is(path_name(folder), name) ? path_list(folder) : (Strings){0};
    if (!files.count) strings_add(&files, behaviour->path);
    bool ok = true;
    array_each (file, &files)
        if (ok && path_is_file(*file)) ok = copy_file(*file, path, path_name(*file), error);
    strings_free(&files);
    free(name);
    free(folder);
    return ok;
}

// The pictures and meshes that the shader's annotations name.
static Pairs list_named_files(const Behaviour *behaviour) {
    const Shader *shader = behaviour->shader;
    Pairs files = {0};
    array_each (uniform, &shader->outline.uniforms) {
        const char *file =
            behaviour->params.list.items[uniform - shader->outline.uniforms.items].default_text;
        if (!uniform->file || *uniform->file == '/' || !path_is_file(file)) continue;
        char *name = code_name_beside(behaviour, uniform->name->file, uniform->file);
        pairs_set(&files, name, file);
        free(name);
    }
    return files;
}

static bool write_files(const char *shader, const Pairs *code, const Pairs *named, Error *error) {
    bool ok = true;
    array_each (file, named)
        if (ok && *file->name != '/') ok = copy_file(file->value, shader, file->name, error);
    array_each (file, code) {
        char *path = code_path(shader, file->name);
        if (ok && *file->name != '/') ok = write_new(path, file->value, strlen(file->value), error);
        free(path);
    }
    return ok;
}

char *own_copy_write(const Behaviour *behaviour, Error *error) {
    const char *shader_file = behaviour_info(behaviour)->shader_file;
    char *copies = copies_folder();
    if (!copies || (behaviour->plugin && (!shader_file || *shader_file == '/'))) {
        fail(error, copies ? "its plugin has no shader file beside it to copy"
                           : "there is nowhere to put a copy; set HOME or XDG_DATA_HOME");
        free(copies);
        return NULL;
    }
    Pairs code = code_of(behaviour, NULL), named = list_named_files(behaviour);
    size_t depth = 0;
    array_each (file, &code) depth = MAX(depth, count_ups(file->name));
    array_each (file, &named) depth = MAX(depth, count_ups(file->name));
    char *path = new_path(copies, behaviour, depth + count_ups(shader_file));
    char *shader = shader_file ? path_beside(path, shader_file) : string_copy(path);
    bool ok = !behaviour->plugin || copy_plugin(behaviour, path, error);
    if (!ok || !write_files(shader, &code, &named, error)) string_replace(&path, NULL);
    free(shader);
    pairs_free(&named);
    pairs_free(&code);
    free(copies);
    return path;
}

Strings own_copy_list(void) {
    char *copies = copies_folder();
    Strings folders = copies ? path_list(copies) : (Strings){0}, found = {0};
    array_each (folder, &folders) {
        Strings files = path_list(*folder);
        const char *best = NULL;
        array_each (file, &files) {
            char *name = path_stem(*file);
            bool can_run =
                path_has_extension(*file, ".so") || (!best && path_has_extension(*file, ".comp"));
            if (can_run && string_starts(path_name(*folder), name)) best = *file;
            free(name);
        }
        if (best) strings_add(&found, best);
        strings_free(&files);
    }
    strings_free(&folders);
    free(copies);
    return found;
}
