// The sprites of each tile, in chunks that get a work group each. Every tile has a first chunk, which may be empty.
// The others come after all of those.

layout(std430) restrict buffer Entries { uint entries[]; }; // Slots of the queue.
layout(std430) restrict buffer Chunks {
    uint entry_count, later_chunks;
    uvec4 chunks[]; // The tile, the first entry, and the one after the last.
};

uniform uint entry_room;

int tiles_across() {
    return (motes_size.x - 1) / int(TILE) + 1;
}

uint tile_count() {
    return uint(tiles_across() * ((motes_size.y - 1) / int(TILE) + 1));
}
