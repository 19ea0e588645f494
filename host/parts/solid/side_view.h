// The depths of what is round the camera's target, as seen from far away in another direction. The
// view from the sun gives shadows, and one from behind gives the thickness of a liquid.
#pragma once

#include "render/renderer.h"

// Zeroed, it is ready.
typedef struct {
    Raster raster;
    Canvas canvas;
    uint32_t size;    // Of the canvas, which is square.
    float width;      // What that spans, in world units.
    float matrix[16]; // As shaders/view.glsl describes.
} SideView;

// `direction` points to the viewer, in the frame of the look's camera: right, down and ahead.
bool side_view_draw(SideView *view, Renderer *renderer, const WorldMoment *moment, const Look *look,
                    const float direction[3], Error *error);
void side_view_free(SideView *view);
// The matrix from a camera's frame to the world.
void side_view_to_world(const Camera *camera, float matrix[16]);
