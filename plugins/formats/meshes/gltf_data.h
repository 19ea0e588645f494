// A glTF file's JSON, and the numbers that its accessors describe. After the first problem, which
// alone is reported, look-ups give null or nothing, so callers need check only before they index.
#pragma once

#include "lib/error.h"
#include "meshes/draco.h"

#include <cJSON.h>

typedef const cJSON *Json;

typedef enum {
    GLTF_SCENES,
    GLTF_NODES,
    GLTF_MESHES,
    GLTF_SKINS,
    GLTF_MATERIALS,
    GLTF_ACCESSORS,
    GLTF_VIEWS,
    GLTF_BUFFERS,
    GLTF_LIST_COUNT
} GltfList;

typedef struct {
    const char *data;
    size_t size;
} Bytes;

typedef struct GltfItem {
    Json json;
    Text bytes;                    // Of a buffer or a compressed view, once it has been needed.
    const struct GltfItem *parent; // Of a node, or null.
} GltfItem;

typedef struct {
    const char *path;
    Error *error;
    Text file;
    Bytes chunk; // The binary part of a .glb file.
    cJSON *root;
    ARRAY(GltfItem) lists[GLTF_LIST_COUNT]; // cJSON's own take long to index.
} Gltf;

// `count` rows of `width` numbers. Free `values`, which is null if there are none.
typedef struct {
    double *values;
    size_t count, width;
} Numbers;

// A primitive that Draco has compressed, or zero.
typedef struct {
    DracoMesh *mesh;
    size_t vertices, corners;
} Packed;

// Close it even if this fails.
bool gltf_open(Gltf *gltf, const char *path, Error *error);
void gltf_close(Gltf *gltf);
// Reports that the file breaks the rules of glTF. Returns false.
bool gltf_damaged(Gltf *gltf, const char *format, ...) PRINTF_LIKE(2);

// The item that a number in the file refers to. Null if `index` is.
GltfItem *gltf_item(Gltf *gltf, GltfList list, Json index);
Json gltf_find(Gltf *gltf, GltfList list, Json index);
Bytes gltf_view(Gltf *gltf, Json index);
// Reads an accessor, which must be at least `width` wide and, unless `count` is 0, that long. With
// a `draco_id`, its numbers are in `packed`.
Numbers gltf_numbers(Gltf *gltf, Json index, size_t width, size_t count, const Packed *packed,
                     Json draco_id);

static inline Json json_get(Json object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static inline const char *json_text(Json object, const char *name) {
    return cJSON_GetStringValue(json_get(object, name));
}

static inline Json json_extension(Json object, const char *name) {
    return json_get(json_get(object, "extensions"), name);
}
