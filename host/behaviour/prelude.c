#include "behaviour/prelude.h"

#include "lib/path.h"

Prelude *prelude_open(const char *library, Prelude *running) {
    if (running && watch_state(&running->watch) == WATCH_SAME) {
        running->references++;
        return running;
    }
    Prelude prelude = {.references = 1, .library = string_copy(library)};
    return memory_copy(&prelude, sizeof prelude);
}

static void destroy_source(Source *source) {
    source_free(source);
    free(source);
}

void prelude_release(Prelude *prelude) {
    if (!prelude || --prelude->references) return;
    array_each (file, &prelude->files) {
        free(file->name);
        destroy_source(file->source);
    }
    array_free(&prelude->files);
    free(prelude->library);
    watch_free(&prelude->watch);
    pairs_free(&prelude->driver_macros);
    free(prelude);
}

const Source *prelude_file(Prelude *prelude, const char *name, Error *error) {
    array_each (file, &prelude->files)
        if (string_is(file->name, name)) return file->source;
    Source *source = memory_new(sizeof *source);
    char *path = path_join(prelude->library, name);
    bool ok = source_load(source, path, NULL, prelude->library, &prelude->watch, error);
    free(path);
    if (!ok) {
        destroy_source(source);
        return NULL;
    }
    array_push(&prelude->files, (PreludeFile){string_copy(name), source});
    return source;
}
