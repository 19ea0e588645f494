// What the solid looks do with the rasteriser's colours and depths: occlusion and shadow, or a
// liquid's skin, and then depth of field.
#pragma once

#include "parts/solid/side_view.h"

// The drawer's state. Zeroed, it is ready.
typedef struct {
    Target
        spare_depth; // A kernel writes here and to the renderer's spare, which are then swapped in.
    SideView sun, back;
    Buffer radius; // See shaders/surface/radius.glsl.

    // For a behaviour's own `light`. See shaders/own_light/patch.glsl.
    Buffer normals; // Half the size of the frame, and like it all zero between bands.
    Target near_patches, far_patches;
    bool has_patches; // They hold the particles that were last drawn.
    DrawingMonitor monitor;
} Shading;

extern const Drawer solid_drawer;

// The way to the sun, in the frame of the look's camera: right, down and ahead. Returns whether
// `render.sun` has set it.
bool shading_find_sun(const Look *look, float to_sun[3]);
// Each replaces the renderer's light, and may replace its depth.
bool shading_solid(Renderer *renderer, const WorldMoment *moment, const Look *look, Error *error);
bool shading_surface(Renderer *renderer, const WorldMoment *moment, const Look *look, Error *error);
// Does nothing unless the canvas has depth and the camera an aperture.
bool shading_defocus(Renderer *renderer, const WorldMoment *moment, const Look *look, Error *error);
void shading_free(void *state);
