#include "parts/motion/camera_path.h"

#include <math.h>
#include <string.h>

// The settings that can move, each of which is some floats of a Camera.
typedef struct {
    const char *name;
    size_t offset, count;
} Member;

static const Member members[] = {
    {"camera.position", offsetof(Camera, position), 3},
    {"camera.target", offsetof(Camera, target), 3},
    {"camera.fov", offsetof(Camera, fov), 1},
    {"camera.roll", offsetof(Camera, roll), 1},
};

static float *numbers_of(const Camera *camera, const Member *member) {
    return (float *)((const char *)camera + member->offset);
}

void camera_path_note(CameraPath *path, const Camera *camera, double time) {
    path->before_last = path->last;
    path->last = (TimedCamera){*camera, time};
}

static bool is_driven(const Look *look, const Member *member) {
    Slice slice;
    if (!params_slice(look->settings, member->name, &slice, &(Error){0})) return false;
    return slice.param->driven && !isnan(slice.param->driven[0]);
}

// Whether it has moved since the mark much as it did in the step before the latest.
static bool is_steady(const CameraPath *path, const Camera *now, double span,
                      const Member *member) {
    double seconds = path->last.time - path->before_last.time, speed = 0, change = 0;
    if (seconds <= 0) return false;
    const float *first = numbers_of(&path->before_last.camera, member);
    const float *second = numbers_of(&path->last.camera, member);
    const float *marked = numbers_of(&path->marked.camera, member), *last = numbers_of(now, member);
    for (size_t c = 0; c < member->count; c++) {
        double earlier = (second[c] - first[c]) / seconds;
        speed = hypot(speed, earlier);
        change = hypot(change, (last[c] - marked[c]) / span - earlier);
    }
    return change < 0.5 * speed;
}

Camera camera_path_start(const CameraPath *path, const Look *look, double span) {
    Camera start = look->camera;
    if (span <= 0) return start;
    for (const Member *member = members; member < members + COUNT_OF(members); member++)
        if (is_driven(look, member) || is_steady(path, &look->camera, span, member))
            memcpy(numbers_of(&start, member), numbers_of(&path->marked.camera, member),
                   member->count * sizeof(float));
    // As for a particle, a move of over a quarter of the view's height is a leap.
    bool is_cut = camera_shift(&start, &look->camera, look) > 0.25 * look->height;
    return is_cut ? look->camera : start;
}

Camera camera_between(const Camera *from, const Camera *to, double share) {
    Camera camera = *from;
    for (const Member *member = members; member < members + COUNT_OF(members); member++) {
        float *numbers = numbers_of(&camera, member);
        const float *ends = numbers_of(to, member);
        for (size_t c = 0; c < member->count; c++)
            numbers[c] += (float)(share * (ends[c] - numbers[c]));
    }
    return camera;
}

static double distance_between(const float a[3], const float b[3]) {
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

double camera_shift(const Camera *from, const Camera *to, const Look *look) {
    double focal = camera_focal(to, (float)look->height), reach = 0.5 * look->height;
    double moved = fmax(distance_between(from->position, to->position),
                        distance_between(from->target, to->target));
    double zoomed = fabs(camera_focal(from, (float)look->height) / focal - 1);
    double rolled = fabs((double)from->roll - to->roll) * M_PI / 180;
    return focal * moved / camera_distance(to) + reach * (zoomed + rolled);
}
