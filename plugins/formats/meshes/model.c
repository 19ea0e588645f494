#include "meshes/model.h"

#include <math.h>

// A mesh that starts beyond this is measured from there, to keep the detail of map coordinates.
static const double FAR_AWAY = 256;

// A face as seen along the axis that it faces most, so that its corners run anticlockwise.
typedef struct {
    const motes_vertex *vertices;
    int across, up;
    uint32_t *next; // For each corner that is not yet cut off, the one after it.
} Outline;

bool model_check_room(const Model *model, size_t vertices, size_t triangles, Error *error) {
    if (model->triangles.count + triangles > MESH_TRIANGLE_LIMIT ||
        model->vertices.count + vertices > 3 * MESH_TRIANGLE_LIMIT)
        return fail(error, "it has more than the limit of %d triangles", MESH_TRIANGLE_LIMIT);
    return true;
}

void model_place(Model *model, const double position[3], bool is_first, float out[3]) {
    for (int c = 0; c < 3; c++) {
        if (is_first && fabs(position[c]) > FAR_AWAY) model->origin[c] = position[c];
        out[c] = (float)(position[c] - model->origin[c]);
    }
}

// Twice the area of a triangle, which is negative if its corners run clockwise.
static double turn(const Outline *outline, uint32_t first, uint32_t second, uint32_t third) {
    const float *a = outline->vertices[first].position, *b = outline->vertices[second].position,
                *c = outline->vertices[third].position;
    int x = outline->across, y = outline->up;
    return ((double)b[x] - a[x]) * ((double)c[y] - a[y]) -
           ((double)b[y] - a[y]) * ((double)c[x] - a[x]);
}

static Outline outline_of(const motes_vertex *vertices, uint32_t count) {
    Outline best = {vertices, 0, 1, memory_new(count * sizeof *best.next)};
    double largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        Outline seen = {vertices, axis, (axis + 1) % 3, best.next};
        double area = 0;
        for (uint32_t i = 2; i < count; i++) area += turn(&seen, 0, i - 1, i);
        if (area < 0) SWAP(seen.across, seen.up);
        if (fabs(area) > largest) best = seen;
        largest = fmax(largest, fabs(area));
    }
    for (uint32_t i = 0; i < count; i++) best.next[i] = (i + 1) % count;
    return best;
}

// Whether three corners in a row make a triangle that lies within the face.
static bool is_ear(const Outline *outline, uint32_t a, uint32_t b, uint32_t c) {
    if (turn(outline, a, b, c) < 0) return false;
    for (uint32_t other = outline->next[c]; other != a; other = outline->next[other]) {
        if (turn(outline, a, b, other) > 0 && turn(outline, b, c, other) > 0 &&
            turn(outline, c, a, other) >= 0)
            return false;
    }
    return true;
}

bool model_close_face(Model *model, size_t first, Error *error) {
    uint32_t base = (uint32_t)first, left = (uint32_t)(model->vertices.count - first);
    if (left < 3) return true; // A point or a line.
    if (!model_check_room(model, 0, left - 2, error)) return false;
    Outline outline = outline_of(model->vertices.items + first, left);
    for (uint32_t a = 0, misses = 0; left >= 3;) {
        uint32_t b = outline.next[a], c = outline.next[b];
        // A face that crosses itself may have no ear, and then any corner will do.
        if (left > 3 && misses < left && !is_ear(&outline, a, b, c)) {
            a = b;
            misses++;
            continue;
        }
        array_push(&model->triangles, (Triangle){{base + a, base + b, base + c}});
        outline.next[a] = c;
        left--;
        if (misses < left) misses = 0;
    }
    free(outline.next);
    return true;
}

void model_free(Model *model) {
    array_free(&model->vertices);
    array_free(&model->triangles);
}
