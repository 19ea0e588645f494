#include "meshes/gltf_data.h"

#include "lib/file.h"
#include "lib/path.h"

#include <ctype.h>
#include <math.h>
#include <meshoptimizer.h>
#include <strings.h>

static const char *const list_names[] = {"scenes",    "nodes",     "meshes",      "skins",
                                         "materials", "accessors", "bufferViews", "buffers"};

// The values of componentType.
enum { INT8 = 5120, UINT8, INT16, UINT16, INT32, UINT32, FLOAT };

// No honest count is more than this many times the bytes that hold it.
enum { MOST_COMPRESSION = 256 };

bool gltf_damaged(Gltf *gltf, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cause = string_vformat(format, arguments);
    va_end(arguments);
    if (!gltf->error->count) fail(gltf->error, "it is damaged: %s", cause);
    free(cause);
    return false;
}

// A .glb file has 12 bytes of header, and then chunks, each with 8 that give its size and kind.
static bool find_chunks(Gltf *gltf, Bytes *json) {
    const Text *file = &gltf->file;
    *json = (Bytes){file->data, file->length};
    if (file->length < 20 || !string_starts(file->data, "glTF")) return true;
    for (size_t at = 12; at + 8 <= file->length && !gltf->chunk.data;) {
        uint32_t size = 0;
        memcpy(&size, file->data + at, sizeof size);
        bool is_binary = memcmp(file->data + at + 4, "BIN", 3) == 0;
        if (at > 12 && !is_binary) {
            at++; // Padding that the size of the JSON does not count, or bytes after the end.
            continue;
        }
        if (size > file->length - at - 8)
            return fail(gltf->error, "it is cut short: a chunk claims %u bytes, but has only %zu",
                        size, file->length - at - 8);
        *(is_binary ? &gltf->chunk : json) = (Bytes){file->data + at + 8, size};
        at += 8 + (size_t)size;
        if (file->data[4] == 1) break; // In glTF 1, bare data follows the JSON.
    }
    return true;
}

bool gltf_open(Gltf *gltf, const char *path, Error *error) {
    *gltf = (Gltf){path, error};
    Bytes json;
    if (!file_read(path, SIZE_MAX, &gltf->file, error) || !find_chunks(gltf, &json)) return false;
    const char *end = json.data;
    gltf->root = cJSON_ParseWithLengthOpts(json.data, json.size, &end, false);
    if (!gltf->root && json.data == gltf->file.data && memchr(json.data, 0, MIN(json.size, 4)))
        return file_check_text(path, &gltf->file, error);
    if (!gltf->root)
        return fail(error, "it is cut short, or is not glTF: its JSON goes wrong at byte %td",
                    end - gltf->file.data);
    for (GltfList list = 0; list < GLTF_LIST_COUNT; list++) {
        Json item = NULL, items = json_get(gltf->root, list_names[list]);
        cJSON_ArrayForEach(item, items) array_push(&gltf->lists[list], (GltfItem){item});
    }
    return true;
}

void gltf_close(Gltf *gltf) {
    for (GltfList list = 0; list < GLTF_LIST_COUNT; list++) {
        array_each (item, &gltf->lists[list]) text_free(&item->bytes);
        array_free(&gltf->lists[list]);
    }
    cJSON_Delete(gltf->root);
    text_free(&gltf->file);
}

GltfItem *gltf_item(Gltf *gltf, GltfList list, Json index) {
    if (!index || cJSON_IsNull(index) || gltf->error->count) return NULL;
    double number = cJSON_GetNumberValue(index);
    if (number >= 0 && number < (double)gltf->lists[list].count)
        return &gltf->lists[list].items[(size_t)number];
    gltf_damaged(gltf, "it refers to %s[%g], which it does not have", list_names[list], number);
    return NULL;
}

Json gltf_find(Gltf *gltf, GltfList list, Json index) {
    const GltfItem *item = gltf_item(gltf, list, index);
    return item ? item->json : NULL;
}

// A count or an offset, which is 0 if it is not given.
static size_t size_of(Gltf *gltf, Json object, const char *name) {
    double number = cJSON_GetNumberValue(json_get(object, name));
    if (number >= 0 && number <= UINT32_MAX) return (size_t)number;
    if (json_get(object, name)) gltf_damaged(gltf, "it has a %s of %g", name, number);
    return 0;
}

static void decode_base64(const char *text, Text *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    uint8_t values[256] = {['+'] = 63, ['-'] = 63, ['/'] = 64, ['_'] = 64}; // One more than each.
    for (uint8_t i = 0; digits[i]; i++) values[(uint8_t)digits[i]] = i + 1;
    text_add(out, text); // The bytes need less room than their text.
    out->length = 0;
    for (uint32_t bits = 0, count = 0; *text && *text != '%'; text++) {
        if (!values[(uint8_t)*text]) continue;
        bits = (bits << 6 | (values[(uint8_t)*text] - 1U)) & 0xFFFF;
        count += 6;
        if (count < 8) continue;
        count -= 8;
        out->data[out->length++] = (char)(bits >> count);
    }
}

// The name should be escaped as in a URL, but some programs leave it as it is.
static char *find_file(const Gltf *gltf, const char *uri) {
    Text name = {0};
    for (const char *c = uri; *c; c++) {
        char letter = *c;
        if (letter == '%' && isxdigit((uint8_t)c[1]) && isxdigit((uint8_t)c[2])) {
            letter = (char)strtol((char[]){c[1], c[2], '\0'}, NULL, 16);
            c += 2;
        }
        text_add_bytes(&name, letter == '\\' ? "/" : &letter, 1);
    }
    char *path = path_beside(gltf->path, text_string(&name));
    text_free(&name);
    if (path_is_file(path)) return path;
    free(path);
    return path_beside(gltf->path, uri);
}

static Bytes read_buffer(Gltf *gltf, GltfItem *buffer) {
    const char *uri = json_text(buffer->json, "uri");
    if (!uri) return gltf->chunk;
    if (buffer->bytes.data) return (Bytes){buffer->bytes.data, buffer->bytes.length};
    const char *encoded = strncasecmp(uri, "data:", 5) == 0 ? strstr(uri, ";base64,") : NULL;
    if (encoded) {
        decode_base64(encoded + 8, &buffer->bytes);
    } else if (strstr(uri, "://")) {
        fail(gltf->error, "its data is at the URL '%.200s', and motes reads only files", uri);
    } else {
        char *path = find_file(gltf, uri);
        Error cause = {0};
        if (!file_read(path, UINT32_MAX, &buffer->bytes, &cause))
            fail(gltf->error, "it needs the file '%.200s': %s", uri, cause.problems[0].message);
        free(path);
    }
    return (Bytes){buffer->bytes.data, buffer->bytes.length};
}

// The part of a buffer that a view, or its compressed form, names.
static Bytes slice(Gltf *gltf, Json view) {
    GltfItem *buffer = gltf_item(gltf, GLTF_BUFFERS, json_get(view, "buffer"));
    Bytes all = buffer ? read_buffer(gltf, buffer) : (Bytes){0};
    size_t start = size_of(gltf, view, "byteOffset"), size = size_of(gltf, view, "byteLength");
    if (all.data && start + size <= all.size) return (Bytes){all.data + start, size};
    gltf_damaged(gltf, "a buffer has only %zu of the %zu bytes needed", all.size, start + size);
    return (Bytes){0};
}

// The library asserts its rules for sizes, so they are checked here.
static bool unpack_meshopt(Gltf *gltf, Json packing, Text *out) {
    Bytes in = slice(gltf, packing);
    const uint8_t *bytes = (const uint8_t *)in.data;
    size_t count = size_of(gltf, packing, "count"), stride = size_of(gltf, packing, "byteStride");
    if (!in.data || !stride || stride > 256 || count * stride > MOST_COMPRESSION * in.size)
        return false;
    *out = (Text){memory_new(count * stride), count * stride};
    const char *mode = json_text(packing, "mode"), *filter = json_text(packing, "filter");
    if (!string_is(mode, "ATTRIBUTES")) {
        if (stride != 2 && stride != 4) return false;
        if (string_is(mode, "INDICES"))
            return !meshopt_decodeIndexSequence(out->data, count, stride, bytes, in.size);
        return count % 3 == 0 &&
               !meshopt_decodeIndexBuffer(out->data, count, stride, bytes, in.size);
    }
    if (stride % 4 || meshopt_decodeVertexBuffer(out->data, count, stride, bytes, in.size))
        return false;
    if (string_is(filter, "OCTAHEDRAL") && stride <= 8)
        meshopt_decodeFilterOct(out->data, count, stride);
    else if (string_is(filter, "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(out->data, count, stride);
    else if (string_is(filter, "EXPONENTIAL"))
        meshopt_decodeFilterExp(out->data, count, stride);
    else
        return !filter || string_is(filter, "NONE");
    return true;
}

Bytes gltf_view(Gltf *gltf, Json index) {
    GltfItem *view = gltf_item(gltf, GLTF_VIEWS, index);
    if (!view) return (Bytes){0};
    Json packing = json_extension(view->json, "EXT_meshopt_compression");
    if (!packing) return slice(gltf, view->json);
    if (!view->bytes.data && !unpack_meshopt(gltf, packing, &view->bytes))
        gltf_damaged(gltf, "its EXT_meshopt_compression data does not unpack");
    return (Bytes){view->bytes.data, view->bytes.length};
}

static double load(const char *bytes, size_t type) {
    union {
        int16_t int16;
        uint16_t uint16;
        int32_t int32;
        uint32_t uint32;
        float real;
    } number;
    if (type == INT8) return (int8_t)*bytes;
    if (type == UINT8) return (uint8_t)*bytes;
    memcpy(&number, bytes, 2);
    if (type <= UINT16) return type == INT16 ? number.int16 : number.uint16;
    memcpy(&number, bytes, 4);
    if (type == FLOAT) return number.real;
    return type == INT32 ? (double)number.int32 : (double)number.uint32;
}

// `place` has a bufferView and a byteOffset. Returns null on failure.
static double *read_rows(Gltf *gltf, Json place, size_t type, size_t count, size_t width) {
    Json view = json_get(place, "bufferView");
    Bytes bytes = gltf_view(gltf, view);
    size_t size = type <= UINT8 ? 1 : type <= UINT16 ? 2 : 4;
    size_t start = size_of(gltf, place, "byteOffset");
    size_t stride = size_of(gltf, gltf_find(gltf, GLTF_VIEWS, view), "byteStride");
    stride = MAX(stride, size * width);
    if (type < INT8 || type > FLOAT) gltf_damaged(gltf, "it has a componentType of %zu", type);
    if (count && start + (count - 1) * stride + size * width > bytes.size)
        gltf_damaged(gltf, "an accessor claims %zu items, which its buffer view lacks", count);
    if (gltf->error->count) return NULL;
    double *values = memory_new(sizeof *values * count * width);
    for (size_t row = 0; row < count; row++)
        for (size_t c = 0; c < width; c++)
            values[row * width + c] = load(bytes.data + start + row * stride + c * size, type);
    return values;
}

// A sparse accessor lists some rows that replace those of its view, or else replace zeros.
static void replace_rows(Gltf *gltf, Json sparse, size_t type, Numbers *numbers) {
    size_t count = size_of(gltf, sparse, "count"), width = numbers->width;
    Json indices = json_get(sparse, "indices");
    double *rows = read_rows(gltf, indices, size_of(gltf, indices, "componentType"), count, 1);
    double *values = read_rows(gltf, json_get(sparse, "values"), type, count, width);
    for (size_t i = 0; rows && values && i < count; i++) {
        if (rows[i] >= 0 && rows[i] < (double)numbers->count)
            memcpy(numbers->values + (size_t)rows[i] * width, values + i * width,
                   sizeof *values * width);
        else
            gltf_damaged(gltf, "a sparse accessor replaces an item that does not exist");
    }
    free(rows);
    free(values);
}

static size_t width_of(const char *type) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    for (size_t width = 0; type && width < COUNT_OF(types); width++)
        if (string_is(types[width], type)) return width;
    return 0;
}

Numbers gltf_numbers(Gltf *gltf, Json index, size_t width, size_t count, const Packed *packed,
                     Json draco_id) {
    Json accessor = gltf_find(gltf, GLTF_ACCESSORS, index);
    if (!accessor) return (Numbers){0};
    size_t type = size_of(gltf, accessor, "componentType");
    Numbers numbers = {NULL, draco_id ? packed->vertices : size_of(gltf, accessor, "count"),
                       width_of(json_text(accessor, "type"))};
    if (numbers.width < width || numbers.count < count) {
        gltf_damaged(gltf, "accessors[%d] has too few numbers for its use", index->valueint);
    } else if (!draco_id && json_get(accessor, "bufferView")) {
        numbers.values = read_rows(gltf, accessor, type, numbers.count, numbers.width);
    } else if (!draco_id && numbers.count > MAX(count, gltf->file.length)) {
        gltf_damaged(gltf, "an accessor claims %zu items, and has no data", numbers.count);
    } else {
        numbers.values = memory_new(sizeof(double) * numbers.count * numbers.width);
        if (draco_id && !draco_attribute(packed->mesh, (uint32_t)draco_id->valueint, numbers.width,
                                         numbers.values))
            gltf_damaged(gltf, "its Draco data lacks an attribute");
    }
    Json sparse = json_get(accessor, "sparse");
    if (sparse && numbers.values) replace_rows(gltf, sparse, type, &numbers);
    if (gltf->error->count) {
        free(numbers.values);
        return (Numbers){0};
    }
    // Whole numbers that are colours must be normalised, though some programs forget to say so.
    static const double full_scales[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    bool is_normalized =
        cJSON_IsTrue(json_get(accessor, "normalized")) || string_is(index->string, "COLOR_0");
    if (is_normalized && type >= INT8 && type <= UINT16)
        for (size_t i = 0; i < numbers.count * numbers.width; i++)
            numbers.values[i] = fmax(numbers.values[i] / full_scales[type - INT8], -1);
    return numbers;
}
