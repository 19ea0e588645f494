#include "behaviour/prelude.h"

Prelude *prelude_load(const char *library, Prelude *running, Watch *watch, Error *error) {
    static const char *const names[PART_COUNT] = {
        "behaviour/prelude", "behaviour/print", "births/births",    "behaviour/neighbours",
        "grids/grids",       "grids/grid",      "behaviour/step",   "fused/fused",
        "behaviour/draw",    "shapes/shapes",   "shapes/no_shapes", "grids/shade_cells",
        "post/post",         "behaviour/entry"};
    if (running && watch_state(&running->watch) == WATCH_SAME) {
        watch_include(watch, &running->watch);
        running->references++;
        return running;
    }
    Prelude *prelude = memory_new(sizeof *prelude);
    prelude->references = 1;
    bool ok = true;
    for (int part = 0; ok && part < PART_COUNT; part++) {
        char *path = string_format("%s/%s.glsl", library, names[part]);
        ok = source_load(&prelude->parts[part], path, NULL, library, &prelude->watch, error);
        free(path);
    }
    watch_include(watch, &prelude->watch);
    if (ok) return prelude;
    prelude_release(prelude);
    return NULL;
}

void prelude_release(Prelude *prelude) {
    if (!prelude || --prelude->references) return;
    for (int part = 0; part < PART_COUNT; part++) source_free(&prelude->parts[part]);
    watch_free(&prelude->watch);
    pairs_free(&prelude->driver_macros);
    free(prelude);
}
