/* The whole interface between motes and a format: a plugin that reads or writes a kind of file. It
 * compiles as C99 and as C++.
 *
 * A format is a shared object that links against nothing of motes' and exports one constant:
 *
 *     #include <motes/format.h>
 *
 *     MOTES_FORMAT(.extensions = ".dots", .description = "Dots", .write_points = write_points);
 *
 * motes finds it by its file name, which is its extension: formats/dots.so, in any plugin folder.
 * Link it there under the name of each other extension too.
 *
 * Every hook is optional. Those that return an int return 1, or 0 after calling `fail`. Hooks are
 * called one at a time, though not always on one thread, and several files may be open at once. A
 * hook that crashes or exits fails, and the run goes on. What the host passes is valid until
 * `close`, and what the plugin passes is copied during the call. Structs that record their size
 * only grow at the end, and the others never change, so a format runs in every later motes. */
#ifndef MOTES_FORMAT_H
#define MOTES_FORMAT_H

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define MOTES_FORMAT_ABI_VERSION 1

/* One file that is being read or written. The host opens and closes it. A file that is written
 * takes its name only if all went well, and the host looks for errors in the stream itself. */
typedef struct motes_file motes_file;
struct motes_file {
    uint32_t size;
    const char *path;      /* As the user gave it. */
    FILE *stream;          /* At its start. Never close it. A writer cannot seek from the end. */
    uint64_t length;       /* In bytes, of a file that is read. */
    const char *temporary; /* Where a video is until it is whole, for another program to write. */
    const char *folder;    /* Where the plugin is. */
    void *state;           /* The plugin's own, and null at first. Free it in `close`. */

    /* Says what is wrong, and on which line, or with 0 on none. The host adds the path. It returns
     * 0, so write `return file->fail(...)`. Call both only on the hook's own thread. */
    int (*fail)(motes_file *file, uint32_t line, const char *message);
    /* Tells the user of something that had to be assumed or left out in reading rows. */
    void (*note)(motes_file *file, const char *message);
};

/* Rows: particles, or the cells of a grid with x fastest. A row is its fields, packed in order. */

/* A component has 4 bytes, but a double has 8, and is aligned to only 4. A bool is 0 or 1. */
enum {
    MOTES_TYPE_FLOAT = 0,
    MOTES_TYPE_INT = 1,
    MOTES_TYPE_UINT = 2,
    MOTES_TYPE_BOOL = 3,
    MOTES_TYPE_DOUBLE = 4
};

/* Each item of an array and each column of a matrix is a field of its own, such as "trail[2]". */
typedef struct motes_row_field {
    const char *name;
    uint32_t type, width;    /* MOTES_TYPE_..., and 1 to 4 components. */
    uint32_t offset;         /* In bytes, from the start of a row. */
    uint32_t matrix_columns; /* Of the matrix that it is a column of, or 0. */
} motes_row_field;

/* Rows to write. Particles always have a "position" of three floats. */
typedef struct motes_rows_out motes_rows_out;
struct motes_rows_out {
    uint32_t size;
    const motes_row_field *fields;
    uint32_t field_count, row_size;
    uint32_t count;      /* Of rows. */
    uint32_t batch;      /* The most that `next` gives at once. */
    const uint32_t *ids; /* Of each row, if some particles are dead. Otherwise null. */
    uint32_t cells[3];   /* A grid's size along x, y and z. Zero for particles. */
    float box[3];        /* Half of a grid's width along each. */
    /* Points `*rows` at the next batch, which is valid until the next call, and returns how many
     * rows it has. Returns 0 at the end. A writer that leaves any rows untaken has failed. */
    uint32_t (*next)(motes_rows_out *out, const void **rows);
};

/* Fields of type MOTES_TYPE_UINT by which an update says which cell a row is for. For particles, a
 * field named "id" does that. */
#define MOTES_FIELD_I "motes_i"
#define MOTES_FIELD_J "motes_j"
#define MOTES_FIELD_K "motes_k"
/* For a file with empty cells: a last uint, whose bit w is set if the row's w-th 4 bytes hold no
 * value. Past 32 bits, add "motes_gaps_1" and so on. The other fields must then be some of
 * `wanted`, with their order and types. */
#define MOTES_FIELD_GAPS "motes_gaps"

/* Rows to read. `open_points` sets `count`, and adds the fields that the file has. The host matches
 * them to the behaviour's by name, converts their types, and tells the user of any left over. A
 * lone number may name a component, as "x" and "vx" do. Give a colour as "color", linear, from 0
 * to 1. */
typedef struct motes_rows_in motes_rows_in;
struct motes_rows_in {
    uint32_t size;
    uint32_t count;
    /* Appends a field to the rows that `read_rows` will give. Bit c of `absent` is set if the file
     * lacks component c, which still takes its place in the row. Returns 0 on failure. */
    int (*add_field)(motes_rows_in *in, const char *name, uint32_t type, uint32_t width,
                     uint32_t absent);
    /* Names a column that is passed over, for the notice. */
    void (*skip_column)(motes_rows_in *in, const char *name);

    /* What is asked for. A simple reader can ignore all of this. */
    const motes_row_field *wanted; /* Rows of these fields, in this order, are quickest. */
    uint32_t wanted_count;
    uint32_t is_update;  /* The rows change some that exist, and so need no position. */
    uint32_t cells[3];   /* The size of the grid that they are for. Zero for particles. */
    const char *columns; /* With MOTES_FORMAT_NAMES_COLUMNS: the value of --columns, or null. */
    double origin[3];    /* Take this from positions before rounding them to floats, if you can. */
};

/* One file of a numbered series. */
typedef struct motes_series_item {
    const char *name; /* In the folder of the index. */
    double time;
} motes_series_item;

/* Pictures. A pixel is red, green, blue and alpha, and rows have no padding. */

enum {
    MOTES_PIXELS_SRGB8 = 0,  /* Bytes of sRGB colour, not multiplied by alpha. */
    MOTES_PIXELS_DATA8 = 1,  /* Bytes that are only numbers. */
    MOTES_PIXELS_DATA16 = 2, /* The same with 16 bits. */
    MOTES_PIXELS_FLOAT = 3   /* Floats of linear light, not multiplied by alpha. */
};

/* A picture or a video to read. `open_picture` calls `allocate`, and fills `pixels`. */
typedef struct motes_picture_in motes_picture_in;
struct motes_picture_in {
    uint32_t size;
    uint32_t is_data; /* The file's numbers are wanted as they are, with no colour conversion. */
    /* Sets the four members below. Returns 0, having failed, if the picture is too large. */
    int (*allocate)(motes_picture_in *in, uint32_t width, uint32_t height, uint32_t format);
    uint32_t width, height, format;
    void *pixels;         /* Upright, with the bottom row first. */
    uint32_t has_changed; /* `seek_picture` sets this if it has put another frame in `pixels`. */
};

enum {
    MOTES_IMAGE_OPAQUE = 0, /* sRGB bytes. Ignore their alpha. */
    MOTES_IMAGE_CUTOUT = 1, /* sRGB bytes, not multiplied by alpha. */
    MOTES_IMAGE_LINEAR = 2  /* Half floats, multiplied by alpha. Only for MOTES_FORMAT_IS_LINEAR. */
};

/* A picture to write. It may be too large for memory, and so comes a row at a time. */
typedef struct motes_picture_out motes_picture_out;
struct motes_picture_out {
    uint32_t size;
    uint32_t width, height, format; /* MOTES_IMAGE_... */
    /* The next row, from the top, valid until the next call. Null after the last. */
    const void *(*next_row)(motes_picture_out *out);
};

/* A video to write. */
typedef struct motes_video_out {
    uint32_t size;
    uint32_t width, height, format; /* MOTES_IMAGE_... */
    double fps;
} motes_video_out;

/* Sound has this many frames in a second. A frame is two samples, left and right. */
enum { MOTES_SOUND_RATE = 48000 };

/* Triangles. */

typedef struct motes_vertex {
    float position[3];
    float normal[3]; /* Zero if the file gives none. */
    float color[4];  /* Linear, with alpha. */
} motes_vertex;

/* A mesh to read. `read_mesh` calls `allocate`, and fills the two arrays. */
typedef struct motes_mesh motes_mesh;
struct motes_mesh {
    uint32_t size;
    /* Sets the four members below. Returns 0, having failed, if the mesh is too large. */
    int (*allocate)(motes_mesh *mesh, uint32_t vertex_count, uint32_t triangle_count);
    uint32_t vertex_count, triangle_count;
    motes_vertex *vertices;
    uint32_t (*triangles)[3]; /* Vertices, anticlockwise as seen from outside. */
    uint32_t has_color;       /* Set this if the colours mean anything. */
    double origin[3];         /* What you have taken from every position, to keep its detail. */
};

enum {
    MOTES_FORMAT_READS_CELLS = 1, /* `open_points` can read a grid too. */
    /* The writers see to `ids`. Otherwise, ids that have gaps come as a last field, "id". */
    MOTES_FORMAT_WRITES_IDS = 2,
    /* `open_points` sees to --columns. Otherwise the host names the components that it gives. */
    MOTES_FORMAT_NAMES_COLUMNS = 4,
    MOTES_FORMAT_IS_LINEAR = 8,  /* `write_picture` takes MOTES_IMAGE_LINEAR, and only that. */
    MOTES_FORMAT_HAS_ALPHA = 16, /* A video can take MOTES_IMAGE_CUTOUT. */
    /* It is given the pictures, sounds and meshes that no other format claims. */
    MOTES_FORMAT_TRIES_ANYTHING = 32,
    /* `write_picture` and `close` may run for several files at once, each on its own thread, which
     * makes a numbered series quicker. motes then no longer outlives a crash or a hang in either.
     */
    MOTES_FORMAT_WRITES_IN_PARALLEL = 64
};

/* Owned by the plugin. Null or zero means "not given". C++ wants the members in this order. */
typedef struct motes_format_info {
    uint32_t abi_version, size; /* MOTES_FORMAT fills these in. */

    const char *extensions;  /* Such as ".jpg .jpeg". */
    const char *description; /* A few words, such as "JPEG". */
    uint32_t traits;         /* MOTES_FORMAT_... */
    /* Another format of the same plugin, or null. It needs no version or size. */
    const struct motes_format_info *more;

    /* Comes last for every file, unless a hook has crashed. */
    void (*close)(motes_file *file);

    /* `read_rows` then fills `rows` with `count` of them, each call going on from the last. */
    int (*open_points)(motes_file *file, motes_rows_in *in);
    int (*read_rows)(motes_file *file, uint32_t first, uint32_t count, void *rows);
    int (*write_points)(motes_file *file, motes_rows_out *out);
    int (*write_cells)(motes_file *file, motes_rows_out *out);
    /* A file that lists a series, for a program to open them as one. */
    const char *index_extension;
    int (*write_index)(motes_file *file, const motes_series_item *items, uint32_t count);

    /* The first bytes of such a picture, up to 15. They count for more than the file's name.
     * An empty one matches any file. A format that has a signature may return 1 from `open_picture`
     * without calling `allocate`, which passes the file on to other formats. */
    const char *signature;
    int (*open_picture)(motes_file *file, motes_picture_in *in);
    /* Only for a video: shows the frame for that time, looping, whatever was asked for before. */
    int (*seek_picture)(motes_file *file, motes_picture_in *in, double seconds);
    int (*write_picture)(motes_file *file, motes_picture_out *out);

    /* A video is written to `stream`, or by name to `temporary`, and must be on the disk if it
     * takes that file's place. Frames come whole, top row first. `first` counts frames of sound
     * from the start, and any gap is silent. If `end_video` calls `fail` and yet returns 1, the
     * file is kept and the user is told what it lacks. */
    int (*begin_video)(motes_file *file, const motes_video_out *video);
    int (*add_frame)(motes_file *file, const void *pixels);
    int (*add_sound)(motes_file *file, uint64_t first, const int16_t *frames, uint32_t count);
    int (*end_video)(motes_file *file);

    /* `read_sound` gives the next `*count` frames, or at the end sets that to fewer. The mean of
     * left and right is to be the mean of all the channels that the file has. */
    int (*open_sound)(motes_file *file);
    int (*read_sound)(motes_file *file, int16_t *frames, uint32_t *count);

    /* With no `open_points`, such a file also loads as points on its surface. */
    int (*read_mesh)(motes_file *file, motes_mesh *mesh);
} motes_format_info;

/* As in motes/plugin.h. */
#ifndef MOTES_DEFINE
#ifdef __cplusplus
#define MOTES_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define MOTES_EXPORT __attribute__((visibility("default")))
#endif
#define MOTES_DEFINE(...)                                                                          \
    _Pragma("GCC diagnostic push")                                                                 \
        _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                         \
            MOTES_EXPORT __VA_ARGS__;                                                              \
    _Pragma("GCC diagnostic pop") struct motes_takes_a_semicolon
#endif

#define MOTES_FORMAT(...)                                                                          \
    MOTES_DEFINE(const motes_format_info motes_format = {.abi_version = MOTES_FORMAT_ABI_VERSION,  \
                                                         .size = sizeof(motes_format_info),        \
                                                         __VA_ARGS__})

/* The field of that name, or null. */
static inline const motes_row_field *motes_row_find(const motes_rows_out *out, const char *name) {
    for (uint32_t i = 0; i < out->field_count; i++)
        if (strcmp(out->fields[i].name, name) == 0) return &out->fields[i];
    return NULL;
}

/* One component of a field, in the row `index` of a batch. */
static inline double motes_row_value(const motes_rows_out *out, const void *rows, uint32_t index,
                                     const motes_row_field *field, uint32_t component) {
    const char *start = (const char *)rows + (size_t)index * out->row_size + field->offset;
    double wide = 0;
    if (field->type == MOTES_TYPE_FLOAT) return ((const float *)start)[component];
    if (field->type == MOTES_TYPE_INT) return ((const int32_t *)start)[component];
    if (field->type != MOTES_TYPE_DOUBLE) return ((const uint32_t *)start)[component];
    memcpy(&wide, start + component * sizeof wide, sizeof wide);
    return wide;
}

#endif
