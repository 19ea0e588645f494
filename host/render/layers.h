// The textures that a picture passes through. Each exists only once a look has needed it.
#pragma once

#include "render/raster.h"

// All have the picture's size, and the top row first.
typedef enum {
    LAYER_LIGHT, // With the next, the rasteriser's Canvas. Later stages leave their results here.
    LAYER_DEPTH,
    LAYER_SPARE, // A stage writes to these two, and then exchanges them with the two above.
    LAYER_SPARE_DEPTH,
    LAYER_TRAILS,   // The light of earlier moments.
    LAYER_SUM,      // Of the moments in a motion blur.
    LAYER_POST,     // After the behaviour's post passes.
    LAYER_PREVIOUS, // The same, for the frame before.
    LAYER_PICTURE,  // The finished picture, with one layer for each ImageFormat.
    LAYER_NAMES = LAYER_PICTURE + IMAGE_LINEAR + 1
} LayerName;

enum { BLOOM_LEVELS = 6 };

// Zeroed, there are none.
typedef struct {
    uint32_t width, height;
    GLuint of[LAYER_NAMES];
    GLuint bloom[BLOOM_LEVELS]; // Each is half as wide as the one before.
} Layers;

// `wanted` has a bit for each LayerName. A new size, or a failure, frees all the old ones.
bool layers_reserve(Layers *layers, const Device *device, const Look *look, unsigned wanted,
                    Error *error);
void layers_free(Layers *layers);

uint32_t layers_bloom_size(uint32_t size, int level);
// Gives a kernel the texture at a `binding`, to write.
void layers_write(const Layers *layers, GLuint binding, LayerName layer);
// Readies a kernel that includes shaders/render/view.glsl.
Program *layers_kernel(const Layers *layers, const Device *device, const Look *look,
                       const char *name);
// Runs it for each pixel, writing new light.
void layers_shade(Layers *layers, Program *kernel);
