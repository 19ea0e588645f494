// Draws the soft look's sprites of middling size by tiles of the picture. Each tile gets a list of
// the sprites that touch it, from near to far. A pixel then sums its fragments in registers, and
// what is hidden is left out early. The frame gets the same sums as from drawing sprite by sprite.
#pragma once

#include "render/raster.h"

enum {
    TILE = 16,           // The side of one, in pixels.
    MOST_TILED = 0xffff, // The pixels of a sprite. One invocation lists it in all its tiles.
};

// Zeroed, it has room for nothing.
typedef struct {
    Buffer bins, entries, chunks; // See shaders/tiles/.
    uint32_t most_entries;
    uint32_t listed; // One more than the number of the sampler whose sprites are listed, or 0.
} Tiles;

#define TILE_KERNELS "shapes/tiles"

// Whether a drawing's sprites may be drawn by tiles, if there are so many entries in all lists.
bool tiles_serve(const Drawing *drawing, uint64_t entries);
bool tiles_reserve(Tiles *tiles, const Drawing *drawing, uint64_t entries, Error *error);
// Each takes a kernel of TILE_KERNELS, which has been given the view and the sprites.
void tiles_list(const Tiles *tiles, const Drawing *drawing, Program *list, uint64_t slots);
void tiles_draw(const Tiles *tiles, const Drawing *drawing, Program *pass);
void tiles_free(Tiles *tiles);
