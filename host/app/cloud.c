#include "app/cloud.h"

#include "io/points.h"

#include <float.h>
#include <math.h>

static void tell_of_columns(Session *session, const char *path, const PointFile *file,
                            const Behaviour *behaviour) {
    Text unused = {0};
    array_each (column, &file->unused)
        text_format(&unused, "%s%s", unused.length ? ", " : "", *column);
    if (unused.length)
        session_notice(session, "%s: %s has no field for: %s", path, behaviour->name, unused.data);
    array_each (note, &file->notes) session_notice(session, "%s: %s", path, *note);
    text_free(&unused);
}

Store *cloud_load(Session *session, const char *path, const Behaviour *behaviour, Error *error) {
    PointFile *file = points_open(path, &behaviour->shader->outline.layout, error);
    if (!file) return NULL;
    Layout layout = file->rows.layout;
    // Missing components are stored too, as zeros, since a survey looks at every word.
    for (uint32_t i = 0; i < layout.count; i++) file->rows.layout.fields[i].absent = 0;
    Store *cloud = store_create(&session->sim.tools, &layout, file->rows.count, false, error);
    if (cloud && store_load(cloud, &file->rows, error)) {
        tell_of_columns(session, path, file, behaviour);
    } else {
        store_destroy(cloud);
        cloud = NULL;
    }
    points_close(file);
    return cloud;
}

void cloud_advise(Session *session) {
    Stats box = survey_now(session->cloud, layout_find(&session->cloud->layout, "position"));
    Camera camera = settings_look(&session->settings, 0, 0).camera;
    double width = 0, largest = 0, reach = 0;
    for (int c = 0; c < 3; c++) {
        width = fmax(width, box.max[c] - box.min[c]);
        largest = fmax(largest, fmax(-box.min[c], box.max[c]));
        reach = fmax(reach, fmax(camera.target[c] - box.min[c], box.max[c] - camera.target[c]));
    }
    // As with map coordinates, where a float cannot tell one metre from the next.
    if (width > 0 && largest * FLT_EPSILON > 1e-3 * width)
        session_notice(session,
                       "%s: 32-bit floats round coordinates of %.3g to about %.1g, which is coarse "
                       "for a cloud %.3g wide; move it nearer the origin first",
                       session->cloud_path, largest, largest * FLT_EPSILON, width);
    if (reach > 2 * camera_distance(&camera) &&
        settings_number(&session->settings, "simulation.fit") == 0)
        session_notice(session, "%s: the points reach %.3g, far out of view; --fit scales them in",
                       session->cloud_path, reach);
}
