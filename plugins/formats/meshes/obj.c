// Wavefront OBJ. Faces are made last, since they may come before the vertices and the materials
// that they name, and since only the whole file shows the range of its colours.
#include "lib/file.h"
#include "lib/path.h"
#include "lib/srgb.h"
#include "meshes/model.h"
#include "meshes/words.h"

#include <math.h>

typedef struct {
    float position[3], color[4];
    int numbers; // How many its line had: 6 with a colour, and 7 with alpha too.
} Point;

typedef struct {
    float values[3];
} Triple;

typedef struct {
    long point, normal; // From 1.
} Corner;

typedef struct {
    size_t end; // Of its corners.
    const char *material;
    int line;
} Face;

typedef struct {
    char *name;
    Triple color;
} Material;

typedef struct {
    Model *model;
    ARRAY(Point) points;
    ARRAY(Triple) normals;
    ARRAY(Corner) corners;
    ARRAY(Face) faces;
    ARRAY(Material) materials;
    const char *material;
    double full_scale[4]; // Of red, green, blue and alpha: 1, or 255.
} Obj;

// Reads the rest of a line of from 3 to `most` numbers. Returns how many, or 0 on failure.
static int read_numbers(Words *words, double *values, int most, Error *error) {
    int count = 0;
    for (char *word; (word = words_next(words)); count++) {
        if (count == most) return words_fail(words, error, "it has more than %d numbers", most);
        if (!word_number(word, false, &values[count]))
            return words_fail(words, error, "'%.60s' is not a number", word);
    }
    if (count < 3) return words_fail(words, error, "it has %d of the 3 numbers needed", count);
    return count;
}

// A fourth number alone is a weight, which only curves use.
static bool read_point(Obj *obj, Words *words, Error *error) {
    double values[7] = {0};
    Point point = {.numbers = read_numbers(words, values, 7, error)};
    model_place(obj->model, values, !obj->points.count, point.position);
    for (int c = 0; c < 4 && point.numbers >= 6; c++) {
        point.color[c] = isnan(values[3 + c]) ? 1 : (float)values[3 + c];
        if (point.color[c] >= 2) obj->full_scale[c] = 255;
    }
    array_push(&obj->points, point);
    return point.numbers > 0;
}

static bool read_normal(Obj *obj, Words *words, Error *error) {
    double values[3];
    if (!read_numbers(words, values, 3, error)) return false;
    array_push(&obj->normals, (Triple){{(float)values[0], (float)values[1], (float)values[2]}});
    return true;
}

// A corner is POINT, POINT/TEXTURE or POINT/TEXTURE/NORMAL. Negative numbers count backwards.
static bool read_face(Obj *obj, Words *words, Error *error) {
    for (char *word; (word = words_next(words));) {
        long numbers[3] = {0};
        char *end = word;
        for (int i = 0; i < 3; i++) {
            numbers[i] = strtol(end, &end, 10);
            if (*end != '/') break;
            end++;
        }
        if (*end && *end != '#')
            return words_fail(words, error, "'%.60s' is not a corner, such as 7 or 7/1/2", word);
        if (numbers[0] < 0) numbers[0] += (long)obj->points.count + 1;
        if (numbers[2] < 0) numbers[2] += (long)obj->normals.count + 1;
        array_push(&obj->corners, (Corner){numbers[0], numbers[2]});
        if (*end == '#') break;
    }
    array_push(&obj->faces, (Face){obj->corners.count, obj->material, words->line});
    return true;
}

static void read_materials(Obj *obj, Words *words) {
    for (const char *name = NULL; words_next_line(words);) {
        const char *keyword = words_next(words);
        if (word_is(keyword, "newmtl")) name = string_trim(words->rest);
        if (!word_is(keyword, "Kd") || !name) continue;
        double rgb[3];
        int count = 0;
        for (char *word; count < 3 && (word = words_next(words)); count++)
            if (!word_number(word, true, &rgb[count])) break;
        if (count == 1) rgb[1] = rgb[2] = rgb[0];
        if (count != 1 && count != 3) continue;
        Triple color = {{(float)rgb[0], (float)rgb[1], (float)rgb[2]}};
        array_push(&obj->materials, (Material){string_copy(name), color});
    }
}

// Meshes are often passed on without their materials, so it is no error that this may fail.
static bool read_library(Obj *obj, const char *from, const char *name) {
    char *path = path_beside(from, name);
    Text text = {0};
    Words words;
    Error ignored = {0};
    bool ok =
        file_read(path, SIZE_MAX, &text, &ignored) && words_start(&words, path, &text, &ignored);
    words.is_obj = true;
    if (ok) read_materials(obj, &words);
    text_free(&text);
    free(path);
    return ok;
}

// The line has one name, perhaps with spaces or with its author's folders, or else several.
static void read_libraries(Obj *obj, Words *words) {
    for (char *c = words->rest; *c; c++) {
        if (*c == '\\') *c = '/';
        if (*c == '"') *c = ' ';
    }
    words->rest = string_trim(words->rest);
    if (read_library(obj, words->path, words->rest)) return;
    if (read_library(obj, words->path, path_name(words->rest))) return;
    for (const char *name; (name = words_next(words));) read_library(obj, words->path, name);
}

static bool read_line(Obj *obj, Words *words, Error *error) {
    const char *keyword = words_next(words);
    if (word_is(keyword, "v")) return read_point(obj, words, error);
    if (word_is(keyword, "f")) return read_face(obj, words, error);
    if (word_is(keyword, "vn")) return read_normal(obj, words, error);
    if (word_is(keyword, "usemtl")) obj->material = string_trim(words->rest);
    if (word_is(keyword, "mtllib")) read_libraries(obj, words);
    return true;
}

static const Triple *find_color(const Obj *obj, const char *name) {
    array_each (material, &obj->materials)
        if (string_is(material->name, name)) return &material->color;
    return NULL;
}

// A vertex's own colour is sRGB, and takes the place of the material's.
static motes_vertex make_vertex(const Obj *obj, Corner corner, const Triple *color) {
    const Point *point = &obj->points.items[corner.point - 1];
    motes_vertex vertex = {.color = {1, 1, 1, 1}};
    memcpy(vertex.position, point->position, sizeof vertex.position);
    if (corner.normal >= 1 && corner.normal <= (long)obj->normals.count)
        memcpy(vertex.normal, &obj->normals.items[corner.normal - 1], sizeof vertex.normal);
    if (color) memcpy(vertex.color, color, sizeof *color);
    const double *scales = obj->full_scale;
    double scale = MAX(scales[0], MAX(scales[1], scales[2]));
    for (int c = 0; c < 3 && point->numbers >= 6; c++)
        vertex.color[c] = (float)srgb_to_linear(point->color[c] / scale);
    if (point->numbers == 7) vertex.color[3] = (float)(point->color[3] / scales[3]);
    if (color || point->numbers >= 6) obj->model->has_color = true;
    return vertex;
}

static bool make_faces(const Obj *obj, const char *path, Error *error) {
    const Triple *color = NULL;
    size_t next = 0;
    array_each (face, &obj->faces) {
        if (face == obj->faces.items || face->material != face[-1].material)
            color = find_color(obj, face->material);
        size_t first = obj->model->vertices.count;
        for (; next < face->end; next++) {
            Corner corner = obj->corners.items[next];
            if (corner.point < 1 || corner.point > (long)obj->points.count)
                return fail_at(error, path, face->line,
                               "this face has a vertex that does not exist; the file has %zu",
                               obj->points.count);
            array_push(&obj->model->vertices, make_vertex(obj, corner, color));
        }
        if (!model_close_face(obj->model, first, error)) return false;
    }
    return true;
}

bool obj_read(const char *path, Model *model, Error *error) {
    Obj obj = {model, .full_scale = {1, 1, 1, 1}};
    Text text = {0};
    Words words;
    bool ok = file_read(path, SIZE_MAX, &text, error) && words_start(&words, path, &text, error);
    words.is_obj = true;
    while (ok && words_next_line(&words)) ok = read_line(&obj, &words, error);
    ok = ok && make_faces(&obj, path, error);
    array_each (material, &obj.materials) free(material->name);
    array_free(&obj.materials);
    array_free(&obj.points);
    array_free(&obj.normals);
    array_free(&obj.corners);
    array_free(&obj.faces);
    text_free(&text);
    return ok;
}
