// PLY as a shape, for which only positions and faces matter. The reader of points has already
// checked the header, and said what is wrong with a bad one.
#include "common/decimal.h"
#include "lib/file.h"
#include "meshes/model.h"
#include "meshes/words.h"

#include <ctype.h>

typedef struct {
    const char *name, *other_name;
    size_t size;
    char kind; // 'i', 'u' or 'f'.
} Kind;

static const Kind kinds[] = {{"char", "int8", 1, 'i'},      {"uchar", "uint8", 1, 'u'},
                             {"short", "int16", 2, 'i'},    {"ushort", "uint16", 2, 'u'},
                             {"int", "int32", 4, 'i'},      {"uint", "uint32", 4, 'u'},
                             {"longlong", "int64", 8, 'i'}, {"ulonglong", "uint64", 8, 'u'},
                             {"float", "float32", 4, 'f'},  {"double", "float64", 8, 'f'}};

typedef struct {
    const Kind *kind, *length; // `length` is null unless it is a list.
    int axis;                  // Of a vertex's position, or -1.
    bool has_corners;
} Property;

typedef struct {
    uint64_t count;
    bool is_vertex, is_face, is_strip;
    ARRAY(Property) properties;
} Element;

typedef struct {
    Model *model;
    ARRAY(Element) elements;
    bool is_text, is_big_endian;
    char *at, *end;
    ARRAY(uint32_t) corners; // Each face is its number of corners, and then those.
} Ply;

static const Kind *find_kind(const char *word) {
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (word_is(word, kind->name) || word_is(word, kind->other_name)) return kind;
    return NULL;
}

static bool add_property(Element *element, Words *words, Error *error) {
    const char *type = words_next(words);
    bool is_list = word_is(type, "list");
    Property property = {.length = is_list ? find_kind(words_next(words)) : NULL, .axis = -1};
    property.kind = find_kind(is_list ? words_next(words) : type);
    if (!property.kind || (is_list && !property.length))
        return words_fail(words, error, "a shape needs the usual types, such as uchar and float");
    const char *name = words_next(words);
    for (int c = 0; c < 3 && element->is_vertex && !is_list; c++)
        if (word_is(name, (char[]){"xyz"[c], '\0'})) property.axis = c;
    property.has_corners = is_list && (element->is_face || element->is_strip) &&
                           (word_is(name, "vertex_indices") || word_is(name, "vertex_index"));
    array_push(&element->properties, property);
    return true;
}

static bool read_header(Ply *ply, const char *path, Error *error) {
    // The data may start with a line feed, so the first line shows whether one ends the header.
    bool has_two_ends = string_starts(ply->at + strcspn(ply->at, "\r\n"), "\r\n");
    for (int line = 1; ply->at < ply->end; line++) {
        Words words = {path, ply->at, .line = line};
        char *end = ply->at + strcspn(ply->at, "\r\n");
        ply->at = end + (string_starts(end, "\r\n") && (has_two_ends || ply->is_text) ? 2 : 1);
        *end = '\0';
        const char *keyword = words_next(&words);
        if (word_is(keyword, "end_header") && ply->at <= ply->end) return true;
        if (word_is(keyword, "property") && ply->elements.count &&
            !add_property(&ply->elements.items[ply->elements.count - 1], &words, error))
            return false;
        const char *name = words_next(&words);
        if (word_is(keyword, "format")) {
            ply->is_text = word_is(name, "ascii");
            ply->is_big_endian = word_is(name, "binary_big_endian");
        }
        if (word_is(keyword, "element"))
            array_push(&ply->elements,
                       (Element){strtoull(words.rest, NULL, 10), word_is(name, "vertex"),
                                 word_is(name, "face"), word_is(name, "tristrips")});
    }
    return fail(error, "its header has no end_header line");
}

static bool read_number(Ply *ply, const Kind *kind, double *value) {
    if (ply->is_text) {
        char *start = ply->at + strspn(ply->at, " \t");
        if (isspace((uint8_t)*start)) return false;
        *value = decimal_read(start, &ply->at);
        return ply->at > start && (uint8_t)*ply->at <= ' ';
    }
    if ((size_t)(ply->end - ply->at) < kind->size) return false;
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } number = {0};
    for (size_t i = 0; i < kind->size; i++)
        number.bits =
            number.bits << 8 | (uint8_t)ply->at[ply->is_big_endian ? i : kind->size - 1 - i];
    ply->at += kind->size;
    size_t spare = 64 - 8 * kind->size;
    if (kind->kind == 'f')
        *value = kind->size == 4 ? number.narrow : number.wide;
    else if (kind->kind == 'u')
        *value = (double)number.bits;
    else
        *value = (double)((int64_t)(number.bits << spare) >> spare);
    return true;
}

// In a strip, each corner makes a face with the two before it, and -1 starts again.
static bool read_list(Ply *ply, const Element *element, const Property *property) {
    double length = 0, value = 0;
    if (!read_number(ply, property->length, &length) || !(length >= 0 && length < UINT32_MAX))
        return false;
    if (property->has_corners && element->is_face) array_push(&ply->corners, (uint32_t)length);
    uint32_t last[2] = {0}, run = 0;
    for (uint32_t i = 0; i < (uint32_t)length; i++) {
        if (!read_number(ply, property->kind, &value)) return false;
        if (!property->has_corners) continue;
        uint32_t corner = value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
        run = value == -1 ? 0 : run + 1;
        if (element->is_strip && run >= 3) {
            array_push(&ply->corners, 3);
            array_push(&ply->corners, last[0]);
            array_push(&ply->corners, last[1]);
        }
        if (element->is_face || run >= 3) array_push(&ply->corners, corner);
        last[(run + 1) % 2] = corner;
    }
    return true;
}

static bool read_row(Ply *ply, const Element *element) {
    double position[3] = {0}, value = 0;
    if (ply->is_text) ply->at += strspn(ply->at, " \t\r\n");
    array_each (property, &element->properties) {
        if (property->length ? !read_list(ply, element, property)
                             : !read_number(ply, property->kind, &value))
            return false;
        if (property->axis >= 0) position[property->axis] = value;
    }
    if (element->is_vertex) {
        motes_vertex vertex = {0};
        model_place(ply->model, position, !ply->model->vertices.count, vertex.position);
        array_push(&ply->model->vertices, vertex);
    }
    // Some programs add a colour that the header does not list.
    if (ply->is_text) ply->at += strcspn(ply->at, "\r\n");
    return true;
}

static bool make_faces(const Ply *ply, Error *error) {
    Model *model = ply->model;
    size_t points = model->vertices.count;
    for (size_t at = 0; at < ply->corners.count; at += 1 + (size_t)ply->corners.items[at]) {
        const uint32_t count = ply->corners.items[at], *corners = &ply->corners.items[at + 1];
        size_t first = model->vertices.count;
        for (uint32_t i = 0; i < count; i++) {
            if (corners[i] >= points) return fail(error, "a face has a vertex that does not exist");
            if (count > 3) array_push(&model->vertices, model->vertices.items[corners[i]]);
        }
        if (count == 3)
            array_push(&model->triangles, (Triangle){{corners[0], corners[1], corners[2]}});
        if (!model_close_face(model, first, error)) return false;
    }
    return true;
}

bool ply_read_faces(const char *path, Model *model, Error *error) {
    Text file = {0};
    bool ok = file_read(path, SIZE_MAX, &file, error);
    Ply ply = {model, .at = file.data, .end = ok ? file.data + file.length : NULL};
    ok = ok && read_header(&ply, path, error);
    array_each (element, &ply.elements) {
        for (uint64_t row = 0; ok && element->properties.count && row < element->count; row++)
            if (!read_row(&ply, element))
                ok = fail(
                    error,
                    "it is cut short or damaged: its data stops matching its header at byte %td",
                    ply.at - file.data);
        array_free(&element->properties);
    }
    ok = ok && make_faces(&ply, error);
    array_free(&ply.elements);
    array_free(&ply.corners);
    text_free(&file);
    return ok;
}
