/* The whole interface between motes and a behaviour's plugin. It compiles as C99 and as C++.
 * motes/format.h and motes/input.h describe the other two kinds of plugin.
 *
 * A plugin is a shared object that links against nothing of motes' and exports one constant:
 *
 *     #include <motes/plugin.h>
 *
 *     MOTES_PLUGIN(
 *         .name = "rain",
 *         .description = "Drops that fall",
 *         .shader_file = "rain.comp",
 *     );
 *
 * Every member may be left out, and null or zero means "not given". Structs record their size and
 * only grow at the end, so a plugin built against this header runs in every later motes. C++ wants
 * the members in the order in which they are declared, and no exception may leave a hook.
 *
 * Hooks run one at a time on the main thread. What the host passes to a hook is valid until that
 * hook returns. What a plugin passes to the host is copied during the call. A plugin's own
 * variables are lost when it is rebuilt, and are in no snapshot: keep state in the data block. */
#ifndef MOTES_PLUGIN_H
#define MOTES_PLUGIN_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MOTES_ABI_VERSION 1

/* One row of the parameter table. It supplies what the shader's uniform of that name omits. With
 * no such uniform it makes a parameter for the hooks, whose type follows `value`: true or false,
 * one to four numbers, or a longer list of them. */
typedef struct motes_param {
    const char *name;
    const char *value; /* The default, as --set takes it: "0.5", "1, 2, 3", "true". */
    /* For the slider, "min, max"; or "color". A parameter for the hooks may instead be "text" or
     * "file", which `text` reads; or "button", which calls the `key` hook with its name. */
    const char *range;
    const char *help;
    const char *group; /* A heading in the panel. */
} motes_param;

enum { MOTES_FLOAT = 0, MOTES_INT = 1, MOTES_UINT = 2, MOTES_DOUBLE = 4 };

/* The running simulation, as a hook sees it. Owned by the host. */
typedef struct motes_host motes_host;
struct motes_host {
    uint32_t size;
    uint32_t count;  /* Of particles. */
    uint64_t step;   /* How many have been taken. */
    double time, dt; /* Seconds. */
    uint32_t seed;
    uint32_t pointer_down; /* 0 or 1. */
    float pointer[3];      /* As sim.pointer. */
    void *data;            /* The data block: `data_size` bytes, zero before the first `start`. */

    /* A name is a parameter, or an item such as "masses[2]". `get` writes up to `capacity`
     * numbers, and returns how many the parameter has. `set` counts as the user's own choice;
     * `suggest` only replaces the default. All return 0, and the host says why, if the name is
     * unknown or the numbers do not fit it. `get` and `set` also take a setting, such as
     * "simulation.dt" or "camera.position", for which `set` queues a command. */
    uint32_t (*get)(motes_host *host, const char *name, double *values, uint32_t capacity);
    uint32_t (*set)(motes_host *host, const char *name, const double *values, uint32_t count);
    uint32_t (*suggest)(motes_host *host, const char *name, const double *values, uint32_t count);
    /* Shows the user one line. */
    void (*say)(motes_host *host, const char *message);
    /* Only in `markers`: draws a ring at `position` (x, y, z), with a radius in world units and a
     * linear colour (r, g, b). The first 256 are drawn. */
    void (*mark)(motes_host *host, const float *position, float radius, const float *color);

    /* These move `count` rows of one field, from the id `first` on, and return `count`. The field
     * is a particle's, as "velocity", or a grid's, as "trail.scent", whose cells are numbered with
     * x fastest. `values` holds `width` components for each row, packed, of the type MOTES_FLOAT or
     * another. The type is converted. A wrong name, range or width is refused, as an edit of the
     * shader may have changed any of them: the call then returns 0, and touches no memory.
     * Call them only on the hook's own thread.
     *
     * `read` waits for the GPU. It is not for `start`, `configure` or `fill`. */
    uint32_t (*read)(motes_host *host, const char *field, uint32_t first, uint32_t count,
                     uint32_t type, uint32_t width, void *values);
    /* `write` does not wait. The values land once the hook has returned well; those of `start` and
     * `configure` land after the field's `spawn`. It is not for `fill` or `markers`. */
    uint32_t (*write)(motes_host *host, const char *field, uint32_t first, uint32_t count,
                      uint32_t type, uint32_t width, const void *values);
    /* Queues a command such as "save last.png" or "quit", or returns 0. It runs between two steps,
     * once the hook has returned well. From `before_step`, that is after the step which has begun,
     * except that a `set` of a plain value applies to that step already. `pause` ends the
     * steps that are under way, as of --steps. `step` and `time` are refused, and `markers` can
     * give no command. */
    uint32_t (*command)(motes_host *host, const char *line);
    /* The value of a "text" parameter, or the path of a "file" one, which is empty for no file.
     * Null for any other name. */
    const char *(*text)(motes_host *host, const char *name);
    /* As `suggest`, but it gives way to an initialiser in the shader. So a value that depends on
     * the count can be left open there, and the user can still write one in. */
    uint32_t (*fit)(motes_host *host, const char *name, const double *values, uint32_t count);
};

/* A member of the shader's `struct Particle`. Each item of an array and each column of a matrix is
 * a field of its own, such as "trail[2]". A bool is a MOTES_UINT. A component has 32 bits, but for
 * MOTES_DOUBLE, which has 64 and is aligned to only 4 bytes. */
typedef struct motes_field {
    const char *name;
    uint32_t type;   /* MOTES_FLOAT and so on. Leave alone those that you do not know. */
    uint32_t width;  /* 1 to 4 components. */
    uint32_t offset; /* In bytes, from the start of a particle. */
} motes_field;

/* Some particles for `fill` to change. Owned by the host. They hold what `spawn` gave them. */
typedef struct motes_chunk {
    uint32_t size;
    uint32_t first, count; /* Ids. Chunks come in order. */
    uint32_t particle_size;
    void *particles;
    const motes_field *fields; /* Step through them by `field_size`, as motes_find does. */
    uint32_t field_count, field_size;
} motes_chunk;

enum { MOTES_POINTER_MOVE = 0, MOTES_POINTER_PRESS = 1, MOTES_POINTER_RELEASE = 2 };
enum { MOTES_SHIFT = 1, MOTES_ALT = 2 };

typedef struct motes_pointer_event {
    uint32_t size;
    uint32_t action;    /* MOTES_POINTER_... Ignore those that you do not know. */
    uint32_t modifiers; /* MOTES_SHIFT and MOTES_ALT. */
    float position[3];  /* As sim.pointer. */
    float eye[3];       /* The camera: the pointer covers the ray from here through `position`. */
} motes_pointer_event;

typedef struct motes_key_event {
    uint32_t size;
    /* A button's name, or a key's in lower case: "x", "[", "f5". Keys that motes uses do not come
     * here. */
    const char *name;
} motes_key_event;

/* Owned by the plugin, and read while it is loaded. */
typedef struct motes_plugin_info {
    uint32_t abi_version, size, param_size; /* MOTES_PLUGIN fills these in. */

    const char *name; /* If not given, the library's file name. */
    const char *description;
    const char *help; /* What its pointer and key hooks do, one line each. */

    const char *shader_file;   /* Relative to the library. It is watched. */
    const char *shader_source; /* GLSL, in place of a file. */

    uint32_t count;          /* Particles, unless the user chooses. */
    uint32_t software_count; /* The same on a software renderer, if 20,000 is too many. */
    float camera_position[3], camera_target[3];
    const char *settings; /* Other defaults, one to a line: "render.look = solid\n". */

    const motes_param *params; /* MOTES_PARAMS(table) gives both. */
    uint32_t param_count;

    /* The data block: plain bytes with no pointers, at most 64 MiB. It outlives reloads and is in
     * snapshots. If either number changes, it is zeroed and `start` runs again. */
    uint32_t data_size, data_version;

    /* On use, reset, count and the loading of points; not on a reload, a rewind or the loading of a
     * snapshot. What it writes replaces loaded values too. */
    void (*start)(motes_host *host);
    /* After every start, reload and change of count: the place to suggest values. */
    void (*configure)(motes_host *host);
    /* After those two and `spawn`, for the particles that use, reset or count makes. */
    void (*fill)(motes_host *host, const motes_chunk *chunk);
    void (*before_step)(motes_host *host);
    void (*pointer)(motes_host *host, const motes_pointer_event *event);
    void (*key)(motes_host *host, const motes_key_event *event);
    /* For each frame drawn. It cannot set parameters, and changes to the data block are undone. */
    void (*markers)(motes_host *host);
} motes_plugin_info;

#ifndef MOTES_DEFINE
#ifdef __cplusplus
#define MOTES_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define MOTES_EXPORT __attribute__((visibility("default")))
#endif

/* Members that are left out are meant to be zero, so the compiler is told not to warn of them. */
#define MOTES_DEFINE(...)                                                                          \
    _Pragma("GCC diagnostic push")                                                                 \
        _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                         \
            MOTES_EXPORT __VA_ARGS__;                                                              \
    _Pragma("GCC diagnostic pop") struct motes_takes_a_semicolon
#endif

#define MOTES_PLUGIN(...)                                                                          \
    MOTES_DEFINE(const motes_plugin_info motes_plugin = {.abi_version = MOTES_ABI_VERSION,         \
                                                         .size = sizeof(motes_plugin_info),        \
                                                         .param_size = sizeof(motes_param),        \
                                                         __VA_ARGS__})

#define MOTES_PARAMS(table) .params = (table), .param_count = sizeof(table) / sizeof((table)[0])

/* A parameter's first number, or 0. */
static inline double motes_get(motes_host *host, const char *name) {
    double value = 0;
    host->get(host, name, &value, 1);
    return value;
}

static inline void motes_set(motes_host *host, const char *name, double value) {
    host->set(host, name, &value, 1);
}

static inline void motes_suggest(motes_host *host, const char *name, double value) {
    host->suggest(host, name, &value, 1);
}

static inline void motes_fit(motes_host *host, const char *name, double value) {
    host->fit(host, name, &value, 1);
}

/* A number in [0, 1) that depends only on the seed, on `id`, and on `n`, which tells apart the
 * numbers drawn for one id. Unlike rand(), it gives the same run every time. */
static inline double motes_random(const motes_host *host, uint32_t id, uint32_t n) {
    const uint32_t keys[3] = {host->seed, id, n};
    uint64_t bits = 0;
    for (int i = 0; i < 3; i++) { /* One round of SplitMix64 for each. */
        bits += keys[i] + UINT64_C(0x9E3779B97F4A7C15);
        bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
        bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
        bits ^= bits >> 31;
    }
    return (double)(bits >> 11) / (double)(UINT64_C(1) << 53);
}

/* Where particle `id` of a chunk keeps a field, which `*field` then describes. Null if the id is in
 * another chunk, or if there is no such field: the user may have edited it away. */
static inline void *motes_find(const motes_chunk *chunk, uint32_t id, const char *name,
                               const motes_field **field) {
    if (id - chunk->first >= chunk->count) return NULL;
    for (size_t i = 0; i < chunk->field_count; i++) {
        *field = (const motes_field *)((const char *)chunk->fields + i * chunk->field_size);
        if (strcmp((*field)->name, name) == 0)
            return (char *)chunk->particles + (size_t)(id - chunk->first) * chunk->particle_size +
                   (*field)->offset;
    }
    return NULL;
}

/* These write and read up to `count` components of a field, converting to and from its type. They
 * return 0, and do nothing, where motes_find gives null. */
static inline int motes_put(const motes_chunk *chunk, uint32_t id, const char *name,
                            const double *values, uint32_t count) {
    const motes_field *field = NULL;
    void *to = motes_find(chunk, id, name, &field);
    for (uint32_t c = 0; to && c < count && c < field->width; c++) {
        if (field->type == MOTES_FLOAT) ((float *)to)[c] = (float)values[c];
        if (field->type == MOTES_INT) ((int32_t *)to)[c] = (int32_t)values[c];
        if (field->type == MOTES_UINT) ((uint32_t *)to)[c] = (uint32_t)values[c];
        if (field->type == MOTES_DOUBLE)
            memcpy((char *)to + c * sizeof *values, &values[c], sizeof *values);
    }
    return to != NULL;
}

static inline int motes_take(const motes_chunk *chunk, uint32_t id, const char *name,
                             double *values, uint32_t count) {
    const motes_field *field = NULL;
    const void *from = motes_find(chunk, id, name, &field);
    for (uint32_t c = 0; from && c < count && c < field->width; c++) {
        if (field->type == MOTES_FLOAT) values[c] = ((const float *)from)[c];
        if (field->type == MOTES_INT) values[c] = ((const int32_t *)from)[c];
        if (field->type == MOTES_UINT) values[c] = ((const uint32_t *)from)[c];
        if (field->type == MOTES_DOUBLE)
            memcpy(&values[c], (const char *)from + c * sizeof *values, sizeof *values);
    }
    return from != NULL;
}

#endif
