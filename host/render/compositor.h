// Makes a finished picture of a canvas: bloom, the tone curve, markers and the background. It knows
// nothing of the world that the canvas shows.
#pragma once

#include "behaviour/hooks.h"
#include "render/look.h"
#include "render/targets.h"

// A finished picture on the GPU, with its top row first. It is valid until the next is drawn.
typedef struct {
    GLuint texture; // 0 if there is no picture.
    uint32_t width, height;
    ImageFormat format;
    GLuint framebuffer; // For reading the texture.
} DrawnPicture;

enum { BLOOM_LEVELS = 6, IMAGE_FORMATS = IMAGE_LINEAR + 1 };

// Zeroed, it is ready.
typedef struct {
    Targets targets;
    Target results[IMAGE_FORMATS];
    DrawnPicture pictures[IMAGE_FORMATS]; // The last that was composed in each format.
    GLuint bloom[BLOOM_LEVELS];           // Each is half as wide as the one before.
    GLuint framebuffer;
    Buffer markers;
    uint64_t markers_hash; // Of what that buffer holds.
} Compositor;

// The GPU memory that such pictures take.
size_t compositor_bytes(const Look *look);
// Allocates that, or says why it cannot.
bool compositor_reserve(Compositor *compositor, const Device *device, const Look *look,
                        Error *error);
// The compositor must have been reserved for this look.
const DrawnPicture *compositor_compose(Compositor *compositor, Device *device, Canvas canvas,
                                       const Markers *markers, const Look *look);
// Afterwards it is zeroed.
void compositor_free(Compositor *compositor);

// Copies some of a picture's rows.
void drawn_picture_read(const DrawnPicture *picture, uint32_t first, uint32_t rows, uint8_t *out);
// Stretches a picture over a window of that size. With no picture, the window is left as it is.
void drawn_picture_present(const DrawnPicture *picture, int width, int height);
