// Opens and saves files of rows, in whichever format the name gives: points, or a table's cells.
#pragma once

#include "base/rows.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files hold words as memory does");

// Zeroed, these options ask for the starting particles of a run.
typedef struct {
    const char *columns;        // Names for the file's columns, as --columns takes them, or null.
    uint32_t count;             // How many points to make, from a file that describes a surface.
    double origin[3];           // Taken from each position before it is rounded to a float.
    bool updates;               // The rows change some that exist, so they need no position.
    const uint32_t *table_size; // If the rows are cells, how many lie along each axis.
} PointOptions;

// If an update's file says which rows it changes, by `id` or by `i`, `j` and `k`, those numbers are
// in the uint fields of these names.
extern const char *const points_keys[3];

typedef struct PointFile {
    // The layout holds those of the wanted fields that the file supplies, with the wanted types.
    // After them come any keys, and then FIELD_GAPS if some cells are empty.
    Rows rows;
    Strings unused; // Columns that match no field.
    Strings notes;  // What had to be assumed, as sentences for the user. Reading may add more.
    void (*close)(struct PointFile *file);
} PointFile;

// Whether the name's extension is that of a format that can be loaded.
bool points_can_open(const char *path);
// Reads enough to know the count and the columns. Reading the rows may still fail.
PointFile *points_open(const char *path, const Layout *wanted, PointOptions options, Error *error);
// Accepts null.
void points_close(PointFile *file);
bool points_save(const char *path, Rows *rows, Error *error);

// The rows of a table that fills a box, with x fastest.
typedef struct {
    Rows *rows;
    const uint32_t *size;
    const float *box; // Half-widths.
} Cells;

// Fails unless cells can be saved under that extension.
bool cells_check_path(const char *path, Error *error);
bool cells_save(const char *path, Cells cells, Error *error);

struct Device;
struct Texture;

// What the part that works with meshes defines in its surfaces.c.
typedef struct Surfaces {
    // As points_open, for points on the surface of a mesh.
    PointFile *(*open_points)(const char *path, const Layout *wanted, PointOptions options,
                              Error *error);
    // Fills a zeroed texture from the file that a `sampler3D` parameter names.
    bool (*fill_volume)(struct Texture *texture, struct Device *device, const char *path,
                        Error *error);
} Surfaces;
