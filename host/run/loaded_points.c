#include "run/loaded_points.h"

#include "state/bulk.h"
#include "state/statistics.h"
#include "step/resources.h"

#include <float.h>
#include <math.h>

void loaded_points_tell(const char *path, const PointFile *file, const char *owner,
                        Messages *messages) {
    Text unused = {0};
    array_each (column, &file->unused)
        text_format(&unused, "%s%s", unused.length ? ", " : "", *column);
    if (unused.length)
        messages_notice(messages, "%s: %s does not use: %s", path, owner, unused.data);
    array_each (note, &file->notes) messages_notice(messages, "%s: %s", path, *note);
    text_free(&unused);
}

static Store *read_points(const char *path, PointOptions options, const Behaviour *behaviour,
                          Device *device, Messages *messages, Error *error) {
    PointFile *file = points_open(path, &behaviour->shader->outline.layout, options, error);
    Store *points = file ? store_from_rows(device, &file->rows, error) : NULL;
    if (points && messages) loaded_points_tell(path, file, behaviour->name, messages);
    points_close(file);
    return points;
}

// The longest side of a box, and its largest coordinate.
static void measure(const double *min, const double *max, double *width, double *largest) {
    *width = *largest = 0;
    for (int c = 0; c < 3; c++) {
        *width = fmax(*width, max[c] - min[c]);
        *largest = fmax(*largest, fmax(-min[c], max[c]));
    }
}

Store *loaded_points_read(const Setup *setup, const Behaviour *behaviour, Device *device,
                          Messages *messages, Error *error) {
    const char *path = setup->points_file;
    PointOptions options = {.columns = setup->points_columns,
                            .count = setup->settings.simulation.count};
    Store *points = read_points(path, options, behaviour, device, messages, error);
    if (!points || !setup->settings.simulation.fit) return points;
    Bulk bulk = bulk_of(points);
    if (bulk.strays)
        messages_notice(messages,
                        "%s: --fit frames the bulk of the points, and leaves %u of %u outside",
                        path, bulk.strays, points->count);
    // Far from the origin, as on a map, floats have lost detail that the file may have. So the file
    // is read again, and centred before it is rounded.
    double width = 0, largest = 0;
    measure(bulk.min, bulk.max, &width, &largest);
    if (!(largest > 100 * width)) return points;
    for (int c = 0; c < 3; c++) options.origin[c] = (bulk.min[c] + bulk.max[c]) / 2;
    store_release(points);
    return read_points(path, options, behaviour, device, NULL, error);
}

// Whether the points lie in the room that the behaviour says it has.
static bool are_in_space(const Behaviour *behaviour, const Statistics *box) {
    const Outline *outline = &behaviour->shader->outline;
    const Uniform *bounds = outline_uniform(outline, "bounds");
    double space[4] = {0};
    if (outline_has_box(outline))
        behaviour_quantity(behaviour, outline->box, space);
    else if (bounds && !bounds->length && !bounds->columns && bounds->type.scalar == SCALAR_FLOAT)
        behaviour_quantity(behaviour, (Quantity){.uniform = bounds->name}, space);
    bool inside = true;
    for (int c = 0; c < 3; c++) inside &= -box->min[c] <= space[c] && box->max[c] <= space[c];
    return inside;
}

void loaded_points_advise(const Setup *setup, const World *world, Messages *messages) {
    if (setup->settings.simulation.fit) return;
    Store *points = state_find(&world->state, RESOURCE_POINTS)->store;
    Statistics box = statistics_of(points, layout_find(&points->layout, "position"));
    const Camera *camera = &setup->settings.camera;
    double width = 0, largest = 0, reach = 0;
    measure(box.min, box.max, &width, &largest);
    for (int c = 0; c < 3; c++)
        reach = fmax(reach, fmax(camera->target[c] - box.min[c], box.max[c] - camera->target[c]));
    // As with map coordinates, where a float cannot tell one metre from the next.
    if (width > 0 && largest * FLT_EPSILON > 1e-3 * width)
        messages_notice(
            messages,
            "%s: 32-bit floats round coordinates of %.3g to about %.1g, which is coarse "
            "for a cloud %.3g wide; loading it with --fit centres it first",
            setup->points_file, largest, largest * FLT_EPSILON, width);
    // Points that are where the behaviour expects them need a new camera, not a new scale.
    if (reach > 2 * camera_distance(camera))
        messages_notice(messages, "%s: the points reach %.3g, far out of view; %s",
                        setup->points_file, reach,
                        are_in_space(world->behaviour, &box) ? "the command `frame` shows them"
                                                             : "--fit scales them in");
}
