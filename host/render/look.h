// Everything that decides how particles are shown, apart from the particles.
#pragma once

#include "render/camera.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    Camera camera;
    uint32_t width, height;
    bool solid;
    bool gl_points; // In place of the compute rasteriser.
    bool markers;
    bool hurried; // Draw with the last shader rather than wait for a new one.
    bool suspect; // Some particles are not finite.
    float point_size, exposure, bloom;
    float trails; // Seconds in which a trail fades to a tenth.
    float background[3];
} Look;
