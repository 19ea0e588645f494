// Files of particles and of a grid's cells. The table in points.c lists the formats.
#pragma once

#include "base/layout.h"

// Zeroed, it asks for the starting particles of a run.
typedef struct {
    const char *columns;  // Names for the file's columns, as --columns takes them, or null.
    uint32_t count;       // How many points to spread over a mesh.
    double origin[3];     // Taken from each position before it is rounded to a float.
    bool updates;         // The rows change some that exist, so they need no position.
    const uint32_t *grid; // If they are cells, the grid's size.
} PointOptions;

// If an update's file says which rows it changes, by `id` or by `i`, `j` and `k`, they are in the
// uint fields of these names.
extern const char *const points_keys[3];

typedef struct {
    // Its layout holds those of the wanted fields that the file supplies, with the wanted types.
    // After them come any keys, and then FIELD_GAPS if some cells are empty.
    Rows rows;
    Strings unused; // Columns that match no field.
    Strings notes;  // What had to be assumed, as sentences for the user.
} PointFile;

// Whether the name's extension is that of a format that can be loaded.
bool points_can_open(const char *path);
// Appends each such extension, after a space.
void points_list_formats(Text *out);

// Reads enough to know the count and the columns. Reading the rows may still fail.
PointFile *points_open(const char *path, const Layout *wanted, PointOptions options, Error *error);
void points_close(PointFile *file);

bool points_save(const char *path, Rows *rows, Error *error);

// A grid's cells, with x fastest.
typedef struct {
    Rows *rows;
    const uint32_t *size;
    const float *box; // Half-widths.
} Cells;

bool points_check_grid_path(const char *path, Error *error);
bool points_save_grid(const char *path, Cells cells, Error *error);
