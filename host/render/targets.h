// The textures that a picture passes through. Each exists only once a look has needed it.
#pragma once

#include "state/device.h"

// What drawing a world gives, before bloom and tone. Its textures have the picture's size and the
// top row first, and belong to whoever drew them.
typedef struct {
    // GL_RGBA16F: linear light, already multiplied by alpha. Alpha is the share of the pixel that
    // is covered, so it is 0 in glow.
    GLuint light;
    // GL_R32F: the distance along the view to the nearest thing in the pixel, or 1e30. A glow has
    // no depth, and then this is 0.
    GLuint depth;
    float exposure;      // What the light is yet to be multiplied by.
    bool is_translucent; // Alpha is less than 1 over wide areas, and not only at edges.
    float glow; // For several layers, some with depth: how much of a glow is among them, up to 1.
} Canvas;

// A texture of the picture's size. Two of one format may be swapped.
typedef struct {
    GLuint texture;
    GLenum format;
} Target;

// A set of targets, which are allocated and freed together. Zeroed, it is empty.
typedef struct {
    uint32_t width, height;
    ARRAY(Target *) list; // Borrowed.
} Targets;

// Adds a target to the set, unless it is there already.
void targets_want(Targets *targets, Target *target, GLenum format);
// Gives a texture to each target that has none. The GPU must also have room for `more_bytes`. A
// failure frees the whole set.
bool targets_allocate(Targets *targets, const Device *device, uint32_t width, uint32_t height,
                      size_t more_bytes, Error *error);
// Afterwards the set and its targets are zeroed.
void targets_free(Targets *targets);

// Lets kernels write a target, as the image at `binding`.
void target_bind_image(Target target, GLuint binding);
// A texture with one level, clamped and filtered.
GLuint texture_create(GLenum format, uint32_t width, uint32_t height);
