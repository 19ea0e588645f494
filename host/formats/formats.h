// The table of kinds of file. The core has one row, for saving a PNG, and each part's formats.c
// adds others. Readers and writers speak only rows and pixels: they use no GL, and know of no run.
#pragma once

#include "formats/image.h"
#include "formats/picture.h"
#include "formats/rows.h"

enum {
    FORMAT_IS_COMMON = 1 << 0,      // Lists name it ahead of the others.
    FORMAT_READS_CELLS = 1 << 1,    // `open_rows` takes a `table_size`.
    FORMAT_WRITES_IDS = 1 << 2,     // Otherwise ids that have gaps are passed as one more field.
    FORMAT_IS_LINEAR = 1 << 3,      // `image_writer` takes IMAGE_LINEAR, and only that.
    FORMAT_TRIES_ANYTHING = 1 << 4, // `open_picture` gets the files that no other row claims.
    FORMAT_IS_SURFACE = 1 << 5,     // A file holds triangles, so a volume can be made from it.
    FORMAT_MAY_BE_SURFACE = 1 << 6, // A file holds points, and sometimes triangles too.
};

// Writes a picture a row at a time, from the top.
typedef struct {
    // The writer borrows the stream. Null on failure.
    void *(*begin)(FILE *out, uint32_t width, uint32_t height, ImageFormat format, Error *error);
    // The file is complete after the last row.
    bool (*add_row)(void *writer, const uint8_t *pixels, Error *error);
    void (*destroy)(void *writer);
} ImageWriter;

// One extension, and whatever can be done with such files. A writer may leave a failure to write in
// the stream's error flag.
typedef struct {
    const char *extension; // With its dot.
    unsigned traits;

    PointFile *(*open_rows)(const char *path, const Layout *wanted, PointOptions options,
                            Error *error);
    bool (*write_points)(FILE *out, Rows *rows, Error *error);
    bool (*write_cells)(FILE *out, Cells cells, Error *error);

    // On success the picture owns `file`.
    Picture *(*open_picture)(FILE *file, const PictureRequest *request, Error *error);
    const char *signature; // The first bytes of such a picture, which count for more than its name.
    const char *title;     // What messages call such a picture. One row of each kind has it.
    const ImageWriter *image_writer;
} Format;

struct Device;
struct Texture;

// What a part's formats.c defines.
typedef struct Formats {
    const Format *rows; // Ends with one that has no extension.
    // Optional. Fills a zeroed texture from the file that a `sampler3D` parameter names.
    bool (*fill_volume)(struct Texture *texture, struct Device *device, const char *path,
                        Error *error);
} Formats;

typedef enum {
    JOB_LOAD_POINTS,
    JOB_SAVE_POINTS,
    JOB_LOAD_CELLS,
    JOB_SAVE_CELLS,
    JOB_LOAD_PICTURE,
    JOB_SAVE_PICTURE,
} FormatJob;

// Goes through the formats that can do the job, in the order of lists. Null after the last.
const Format *formats_at(FormatJob job, size_t index);
// The one that has the path's extension, or null.
const Format *formats_find(FormatJob job, const char *path);
// As formats_find, but fails with the extensions that would do, or the option that brings this one.
const Format *formats_require(FormatJob job, const char *path, Error *error);

extern const ImageWriter png_writer;
