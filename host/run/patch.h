// A table's rows with those of a file laid over them. The file may give only some rows or fields,
// and in any order.
#pragma once

#include "step/world.h"

typedef struct {
    const char *path;
    Rows *file;
    Store *store;
    bool of_cells;
    bool is_partial;                      // The file leaves out some rows, or has empty cells.
    uint32_t size[3];                     // The keys' limits. Particles have only one key.
    const Field *keys[3], *gaps;          // The file's, or null.
    WordSource sources[LAYOUT_MAX_WORDS]; // Of each word of the table's.
    Word *batch;                          // Rows as the file has them.
    // The whole table in main memory, and which of its rows the file has given. They are null while
    // the file gives every word of every particle, in order.
    Word *copy;
    bool *changed;
} Patch;

// Free it even if this fails.
bool patch_begin(Patch *patch, const Table *table, bool of_cells, Rows *file, const char *path,
                 Error *error);
// The result. That of cells may be read many times. That of particles may be read once, and reading
// it may find an error in the file.
Rows patch_rows(Patch *patch);
void patch_free(Patch *patch);
