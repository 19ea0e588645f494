#include "parts/grids/figures.h"

#include <math.h>

static void add(Figures *figures, const TableSpec *spec, TableShape shape) {
    if (!spec->shade.function) return;
    Figure figure = {spec, shape, FIGURE_VOLUME};
    float widest = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (shape.size[axis] == 1) figure.facing = axis;
        if (shape.size[axis] > 1) widest = fmaxf(widest, shape.box[axis]);
    }
    // Nothing else depends on the box along an axis of size 1, so it may be anything.
    for (uint32_t axis = 0; axis < 3; axis++)
        if (!(shape.box[axis] > 0 && shape.box[axis] < 1e31F))
            figure.shape.box[axis] = widest > 0 ? widest : 1;
    if (figure.facing != FIGURE_VOLUME) figure.shape.box[figure.facing] = 0;
    figures->items[figures->count++] = figure;
}

Figures figures_of(const World *world) {
    Figures figures = {0};
    array_each (grid, &world->tables) add(&figures, grid->spec, grid->shape);
    return figures;
}

void figures_bound(const Figures *figures, double min[3], double max[3]) {
    for (size_t i = 0; i < figures->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = fmin(min[axis], -figures->items[i].shape.box[axis]);
            max[axis] = fmax(max[axis], figures->items[i].shape.box[axis]);
        }
    }
}

bool figures_viewpoint(const Behaviour *behaviour, float position[3]) {
    const Outline *outline = &behaviour->shader->outline;
    Figures figures = {0};
    TableShape shape;
    array_each (spec, &outline->tables)
        if (table_shape_wanted(behaviour, spec, 1, &shape, &(Error){0})) add(&figures, spec, shape);
    if (outline_has_particles(outline) || !figures.count) return false;
    double min[3] = {0}, max[3] = {0};
    figures_bound(&figures, min, max);
    Camera camera = {.position = {0, 1, 4}, .fov = 45};
    for (int flat = 0; flat < 3; flat++)
        for (int axis = 0; axis < 3 && max[flat] == 0; axis++)
            camera.position[axis] = axis == flat ? 1 : 0;
    camera_frame(&camera, min, max, 16.0F / 9);
    for (int axis = 0; axis < 3; axis++)
        position[axis] = CLAMP(camera.position[axis], -1e14F, 1e14F);
    return true;
}

// How far along the ray the figure's cell is, or NaN or less than 0 if it has none there.
static double distance_to(const Figure *figure, const float eye[3], const double ray[3]) {
    if (figure->facing != FIGURE_VOLUME) return -eye[figure->facing] / ray[figure->facing];
    double enter = 0, leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double a = (-figure->shape.box[axis] - eye[axis]) / ray[axis],
               b = (figure->shape.box[axis] - eye[axis]) / ray[axis];
        enter = fmax(enter, fmin(a, b));
        leave = fmin(leave, fmax(a, b));
    }
    return enter < leave ? (enter + leave) / 2 : -1;
}

static uint32_t cell_at(const Figure *figure, const float eye[3], const double ray[3],
                        double distance) {
    uint32_t id = 0;
    for (uint32_t axis = 3; axis--;) {
        double share = 0.5 + 0.5 * (eye[axis] + distance * ray[axis]) / figure->shape.box[axis];
        if (axis == figure->facing) share = 0;
        if (!(share >= 0 && share < 1)) return UINT32_MAX;
        id = id * figure->shape.size[axis] + (uint32_t)(share * figure->shape.size[axis]);
    }
    return id;
}

uint32_t figures_pick(const Figures *figures, const Look *look, float x, float y) {
    const float *eye = look->camera.position;
    float aim[3];
    camera_unproject(&look->camera, x, y, (float)look->width, (float)look->height, aim);
    double ray[3] = {aim[0] - eye[0], aim[1] - eye[1], aim[2] - eye[2]}, nearest = INFINITY;
    uint32_t picked = UINT32_MAX;
    for (const Figure *figure = figures->items; figure < figures->items + figures->count;
         figure++) {
        double distance = distance_to(figure, eye, ray);
        uint32_t id = distance > 0 ? cell_at(figure, eye, ray, distance) : UINT32_MAX;
        if (figure->facing == FIGURE_VOLUME) distance = INFINITY;
        if (id == UINT32_MAX || distance > nearest) continue;
        nearest = distance;
        picked = id;
    }
    return picked;
}
