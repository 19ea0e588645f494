// What the solid looks do with the rasteriser's colours and depths: occlusion and shadow, or a
// liquid's skin, and then depth of field.
#pragma once

#include "parts/solid/side_view.h"
#include "render/targets.h"

// Zeroed, it is ready.
typedef struct {
    SideView sun, back;
    Buffer radius; // See parts/solid/shaders/surface/radius.glsl.
} Shading;

// These replace the targets of light and depth, and need the two spare ones.
bool shading_apply(Shading *shading, Targets *targets, World *world, const Look *look,
                   Error *error);
bool shading_defocus(Targets *targets, Device *device, const Look *look, Error *error);
void shading_free(Shading *shading);
