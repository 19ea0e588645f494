// Where the camera was between steps. Only a camera that is under way is followed: one that keys
// or bindings drive, or that a hook moves steadily. One that has just been put somewhere else is
// taken to have been there all along, so that moving it in a pause blurs nothing.
#pragma once

#include "render/look.h"

typedef struct {
    Camera camera;
    double time;
} TimedCamera;

// Zeroed, it knows of no step.
typedef struct {
    TimedCamera before_last, last; // As the two latest steps began.
    TimedCamera marked;            // As the step of the mark did.
} CameraPath;

// Call this as each step begins.
void camera_path_note(CameraPath *path, const Camera *camera, double time);
// The camera as it was `span` seconds before the look's, at the mark, as far as it is followed.
Camera camera_path_start(const CameraPath *path, const Look *look, double span);
// A camera on the straight way between two. A share of 0 gives `from`, to the bit.
Camera camera_between(const Camera *from, const Camera *to, double share);
// About how many pixels the picture round the target moves from one camera to the other.
double camera_shift(const Camera *from, const Camera *to, const Look *look);
