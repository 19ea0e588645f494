// The textures that a picture passes through. Each exists only once a look has needed it.
#pragma once

#include "render/raster.h"

// All have the picture's size, and the top row first.
typedef enum {
    TARGET_LIGHT, // With the next, the rasteriser's Canvas. Later stages leave their results here.
    TARGET_DEPTH,
    TARGET_SPARE, // A stage writes to these two, and then exchanges them with the two above.
    TARGET_SPARE_DEPTH,
    TARGET_TRAILS,   // The light of earlier moments.
    TARGET_SUM,      // Of the moments in a motion blur.
    TARGET_POST,     // After the behaviour's post passes.
    TARGET_PREVIOUS, // The same, for the frame before.
    TARGET_PICTURE,  // The finished picture, with one target for each ImageFormat.
    TARGET_COUNT = TARGET_PICTURE + IMAGE_LINEAR + 1
} TargetName;

enum { BLOOM_LEVELS = 6 };

// Zeroed, there are none.
typedef struct {
    uint32_t width, height;
    GLuint of[TARGET_COUNT];
    GLuint bloom[BLOOM_LEVELS]; // Each is half as wide as the one before.
} Targets;

// `wanted` has a bit for each TargetName. A new size, or a failure, frees all the old ones.
bool targets_reserve(Targets *targets, const Device *device, const Look *look, unsigned wanted,
                     Error *error);
void targets_free(Targets *targets);

uint32_t targets_bloom_size(uint32_t size, int level);
// Gives a kernel the texture at a `binding`, to write.
void targets_write(const Targets *targets, GLuint binding, TargetName target);
// Readies a kernel that includes shaders/render/view.glsl.
Program *targets_kernel(const Targets *targets, const Device *device, const Look *look,
                        const char *name);
// Runs it for each pixel, writing new light.
void targets_shade(Targets *targets, Program *kernel);
