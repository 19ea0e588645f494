// Draws one world on a canvas. The world is only read; compositor.h makes a picture of the canvas.
#pragma once

#include "render/raster.h"

// It keeps what pictures of one size need, and what they carry over from one to the next. Zeroed,
// it is ready, and once it has drawn it must not move.
typedef struct Renderer {
    Targets targets;
    Target light, depth; // The canvas that is being drawn.
    Target spare;        // Like `light`, for any drawer's use within one hook.
    Canvas finished;     // What a drawer's `finish` has made of them.
    Raster raster;
    DrawerStates states;
    bool is_drawn; // `light` holds a canvas,
    Clock shown;   // of this moment.
} Renderer;

// Allocates what such canvases need, or says why they cannot be drawn. Drawing does this too.
bool renderer_reserve(Renderer *renderer, const World *world, const Look *look, Error *error);
// `marks` are what drawers have noted before the world's steps. The same moment drawn twice gives
// the same canvas. A fault in the behaviour's code shows only in renderer_check.
bool renderer_draw(Renderer *renderer, DrawerStates *marks, const World *world, const Look *look,
                   Canvas *canvas, Error *error);
// Draws only as much as later canvases need. A failure shows when one of those is drawn.
void renderer_follow(Renderer *renderer, DrawerStates *marks, const World *world, const Look *look,
                     Need need);
// Passes on what the behaviour printed while it drew, and fails if it had a fault. `wait` is as for
// monitor_check.
bool renderer_check(Renderer *renderer, const World *world, bool wait, Error *error);
// `*id` is UINT32_MAX if nothing is near the pixel.
bool renderer_pick(Renderer *renderer, const World *world, const Look *look, float x, float y,
                   uint32_t *id, Error *error);
// The next canvas holds nothing of earlier ones.
void renderer_forget(Renderer *renderer);
// Afterwards it is zeroed.
void renderer_free(Renderer *renderer);

// For drawers: the canvas that is being drawn, and filling it with one moment.
Canvas renderer_canvas(const Renderer *renderer, const Look *look);
bool renderer_draw_moment(Renderer *renderer, const WorldMoment *moment, const Look *look,
                          Error *error);
