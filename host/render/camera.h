// A camera that looks from a position at a target, with y up unless it rolls, and the ways to move
// one.
#pragma once

#include <stdint.h>

// How the mouse and keys move it.
typedef enum { CAMERA_ORBIT, CAMERA_FLY } CameraMode;

typedef struct {
    float position[3], target[3];
    float fov;  // From top to bottom, in degrees.
    float roll; // Degrees by which it leans to its right.
    CameraMode mode;
} Camera;

// Never zero.
float camera_distance(const Camera *camera);
// Pixels for one world unit at a depth of one.
float camera_focal(const Camera *camera, float height);
void camera_matrices(const Camera *camera, float aspect, float view[16], float projection[16]);
// Where a pixel is on the plane through the target that faces the camera.
void camera_unproject(const Camera *camera, float x, float y, float width, float height,
                      float out[3]);

// Radians to the right and up. Orbiting keeps the target, and looking keeps the position.
void camera_orbit(Camera *camera, float yaw, float pitch);
void camera_look(Camera *camera, float yaw, float pitch);
// Moves both points, in world units along the camera's own axes.
void camera_move(Camera *camera, float right, float up, float forward);
// Multiplies the distance to the target.
void camera_zoom(Camera *camera, float factor);
// Keeps the direction, and shows the whole of a box.
void camera_frame(Camera *camera, const double min[3], const double max[3], float aspect);
