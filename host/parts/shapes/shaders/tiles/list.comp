// Lists the sprites of each tile, from near to far, by a counting sort: see ../../tiles.h.
layout(local_size_x = 256) in;

#include <shapes/shape.glsl>
#include <render/frame.glsl>
#include <soft/soft.glsl>
#include "cover.glsl"
#include "lists.glsl"

layout(std430) restrict readonly buffer Sizes { uint sizes[]; };
// For each tile and depth: its count, and then its next place in the list.
layout(std430) restrict buffer Bins { uint bins[]; };

uniform uint phase, most_tiled;

// Gives a tile's bins their places, and cuts its list into chunks.
void lay_out(uint tile) {
    uint count = 0u;
    for (uint depth = 0u; depth < TILE_DEPTHS; depth++) count += bins[depth * tile_count() + tile];
    uint first = count == 0u ? 0u : atomicAdd(entry_count, count), end = first;
    for (uint depth = 0u; depth < TILE_DEPTHS; depth++) {
        uint own = bins[depth * tile_count() + tile];
        bins[depth * tile_count() + tile] = end;
        end += own;
    }
    end = min(end, entry_room);
    chunks[tile] = uvec4(tile, first, min(first + CHUNK, end), 0u);
    for (first += CHUNK; first < end; first += CHUNK)
        chunks[tile_count() + atomicAdd(later_chunks, 1u)] = uvec4(tile, first, min(first + CHUNK, end), 0u);
}

void main() {
    uint index = motes_invocation(gl_WorkGroupSize), slot;
    if (phase == SUMMING) {
        if (index < tile_count()) lay_out(index);
        return;
    }
    Sprite sprite;
    if (!find_item(index, slot) || sizes[slot] <= SMALL || sizes[slot] > most_tiled || !place_sprite(read_shape(slot), sprite)) return;
    // Three bins to a slice, so that none lies across a border.
    uint depth = uint(clamp(3.0 * motes_place_among_slices(max(sprite.depths.x, 0.0)) + 2.0, 0.0, float(TILE_DEPTHS - 1)));
    for (ivec2 rows = tile_rows(sprite.region); rows.x < rows.y; rows.x++)
        for (ivec2 tiles = tiles_in_row(sprite.region, rows.x); tiles.x < tiles.y; tiles.x++) {
            ivec2 tile = sprite.region.across ? ivec2(tiles.x, rows.x) : ivec2(rows.x, tiles.x);
            uint bin = depth * tile_count() + uint(tile.y * tiles_across() + tile.x);
            if (phase == COUNTING) {
                atomicAdd(bins[bin], 1u);
            } else {
                uint at = atomicAdd(bins[bin], 1u);
                if (at < entry_room) entries[at] = slot;
            }
        }
}
