// A finished picture of a simulation: the light of a film, given post passes, bloom, markers and
// tone.
#pragma once

#include "parts/post/post.h"

// Zeroed, it is ready.
typedef struct {
    Film film;
    Post post;
    Targets targets;
    GLuint picture; // The target that holds the last finished picture, or 0.
    GLuint framebuffer;
    Buffer markers;
    uint64_t markers_hash; // Of what that holds.
} Renderer;

// Allocates what such pictures need, or says why they cannot be drawn. Drawing does this too.
bool renderer_reserve(Renderer *renderer, const Device *device, const Look *look, Error *error);
// Changes nothing in the simulation. A fault in the behaviour's drawing shows in renderer_check.
bool renderer_draw(Renderer *renderer, World *world, Motion *motion, const Look *look,
                   Error *error);
// Only as much of that as later pictures need for their trails and, if it `feeds_back`, their post
// passes.
bool renderer_follow(Renderer *renderer, World *world, Motion *motion, const Look *look,
                     bool feeds_back, Error *error);
bool renderer_check(Renderer *renderer, World *world, bool wait, Error *error);
// The next picture has no trails or feedback from earlier ones.
void renderer_forget(Renderer *renderer);
// Copies some rows of the last picture that was drawn in that format.
void renderer_read(const Renderer *renderer, ImageFormat format, uint32_t first, uint32_t rows,
                   uint8_t *out);
// Copies the last opaque picture to the window.
void renderer_present(const Renderer *renderer, int width, int height);
// Afterwards it is zeroed.
void renderer_free(Renderer *renderer);
