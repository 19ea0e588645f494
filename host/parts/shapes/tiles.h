// Draws the soft look's sprites, but for the smallest, by tiles of the picture. Each tile gets a
// list of the sprites that touch it, from near to far. A pixel then sums its fragments in
// registers, and what is hidden is left out early. The sums are those of drawing sprite by sprite,
// up to rounding.
#pragma once

#include "render/raster.h"

enum { TILE = 16 }; // The side of one, in pixels.

// Zeroed, it has room for nothing.
typedef struct {
    Buffer bins, entries, chunks, placed; // See shaders/tiles/.
    uint32_t most_entries, sharers;
    uint32_t listed; // One more than the number of the sampler whose sprites are listed, or 0.
} Tiles;

// What a picture leaves to tiles. None of it depends on how the shapes are batched.
typedef struct {
    uint64_t shapes;           // Of every sort, tiled or not.
    uint64_t sprites, entries; // In all lists together.
    double largest;            // The pixels of a sprite.
} TileLoad;

#define TILE_KERNELS "shapes/tiles"

bool tiles_suit(const Drawing *drawing);
bool tiles_can_take(const Drawing *drawing, TileLoad load);
bool tiles_reserve(Tiles *tiles, const Drawing *drawing, TileLoad load, Error *error);
// Each takes a kernel of TILE_KERNELS, which has been given the view and the sprites.
void tiles_list(const Tiles *tiles, const Drawing *drawing, Program *list, uint64_t slots);
void tiles_draw(const Tiles *tiles, const Drawing *drawing, Program *pass);
void tiles_free(Tiles *tiles);
