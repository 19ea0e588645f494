// Draws the soft look's sprites, but for the smallest, by tiles of the picture. Each tile gets a
// list of the sprites that touch it, from near to far. A pixel then sums its fragments in
// registers, and what is hidden is left out early. The frame gets the same sums as from drawing
// sprite by sprite.
#pragma once

#include "render/raster.h"

enum { TILE = 16 }; // The side of one, in pixels.

// Zeroed, it has room for nothing.
typedef struct {
    Buffer bins, entries, chunks, placed; // See shaders/tiles/.
    uint32_t most_entries;
    uint32_t listed; // One more than the number of the sampler whose sprites are listed, or 0.
} Tiles;

typedef struct {
    uint64_t slots;   // Of the queue, that any batch spans.
    uint64_t entries; // In all lists together.
    double largest;   // The pixels of a sprite.
} TileLoad;

#define TILE_KERNELS "shapes/tiles"

// Whether so many sprites may be drawn by tiles.
bool tiles_serve(const Drawing *drawing, TileLoad load);
bool tiles_reserve(Tiles *tiles, const Drawing *drawing, TileLoad load, Error *error);
// Each takes a kernel of TILE_KERNELS, which has been given the view and the sprites.
void tiles_list(const Tiles *tiles, const Drawing *drawing, Program *list, uint64_t slots);
void tiles_draw(const Tiles *tiles, const Drawing *drawing, Program *pass);
void tiles_free(Tiles *tiles);
