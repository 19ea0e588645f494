// What the fuzz targets share. tools/fuzz builds and runs them.
#pragma once

#include "base/new_file.h"
#include "formats/rows.h"

#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// Every failure must come with a message, and no success may. A format's crash is no such failure.
static inline void fuzz_check(bool ok, const Error *error) {
    if (ok != (error->count == 0) || error->kind == ERROR_IN_PLUGIN) abort();
}

// The readers take paths. tools/fuzz runs each target in a folder of its own.
static inline void fuzz_put_file(const char *path, const void *bytes, size_t size) {
    Error error = {0};
    unlink(path); // A file that replaces another is always synced, which is slow.
    file_skip_sync_of_new_names(true);
    if (!file_write(path, bytes, size, &error)) abort();
}

static inline bool fuzz_read_rows(Rows *rows, Error *error) {
    enum { BATCH = 3 };
    Word *words = memory_new(sizeof(Word) * BATCH * rows->layout.words);
    bool ok = true;
    for (uint32_t first = 0; ok && first < rows->count; first += BATCH)
        ok = rows->read(rows, first, MIN(BATCH, rows->count - first), words, error);
    free(words);
    return ok;
}

static inline void fuzz_points(const char *path, PointOptions options, const uint8_t *bytes,
                               size_t size) {
    Layout wanted = {0};
    layout_add(&wanted, "position", (Type){SCALAR_FLOAT, 3});
    layout_add(&wanted, "color", (Type){SCALAR_FLOAT, 4});
    layout_add(&wanted, "i", (Type){SCALAR_INT, 1});
    layout_add(&wanted, "u", (Type){SCALAR_UINT, 1});
    fuzz_put_file(path, bytes, size);
    Error error = {0};
    PointFile *file = points_open(path, &wanted, options, &error);
    fuzz_check(file && fuzz_read_rows(&file->rows, &error), &error);
    points_close(file);
}
