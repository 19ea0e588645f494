// The sprites of each tile, in chunks. Every tile has a first chunk, which may be empty. The others come after
// all of those. Define ACCESS first, as `readonly` or as nothing.
#include <shapes/soft/soft_shape.glsl>

// A tile is eight blocks, and a block is a warp.
const ivec2 BLOCK = ivec2(8, 4);
const uint BLOCKS = 8u;

// An entry's first word is the number of a placed sprite, above a bit for each block that it touches. Its second is
// a depth that is nearer than all of the sprite, as the frame holds depths, with the bin of that in its lowest bits.
layout(std430) restrict ACCESS buffer Entries { uvec2 entries[]; };
layout(std430) restrict ACCESS buffer Chunks {
    uint entry_count, later_chunks, placed_count;
    bool may_be_opaque; // Any of the sprites.
    uvec4 chunks[];     // The tile, the first entry, and the one after the last.
};

uniform uint entry_room;

int tiles_across() {
    return (motes_size.x - 1) / int(TILE) + 1;
}

uint tile_count() {
    return uint(tiles_across() * ((motes_size.y - 1) / int(TILE) + 1));
}

ivec2 corner_of(ivec2 tile, uint block) {
    return int(TILE) * tile + BLOCK * ivec2(block % 2u, block / 2u);
}

// A list is in order of bins of depth. There are three to a slice, so that none lies across a border. `doubt` is a
// share of a bin, which allows for rounding.
uint bin_of(float depth, float doubt) {
    return uint(clamp(3.0 * motes_place_among_slices(depth) + 2.0 + doubt, 0.0, float(TILE_DEPTHS - 1)));
}
