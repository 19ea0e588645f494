// Lists the sprites of each tile, from near to far, by a counting sort: see ../../tiles.h.
layout(local_size_x = 256) in;

#define ACCESS
#include "lists.glsl"
#include "cover.glsl"
#include "placed.glsl"

layout(std430) restrict readonly buffer Sizes { uint sizes[]; };
// For each tile and depth: its count, and then its next place in the list.
layout(std430) restrict buffer Bins { uint bins[]; };

uniform uint phase, most_tiled;
uniform uint sharers; // The invocations for each sprite, which take turns at its rows of tiles. A power of two.

shared uint numbers[gl_WorkGroupSize.x]; // Of the placed sprites, at the first sharer of each.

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

void keep_placed(uint index, Shape shape, Sprite sprite) {
    Footprint footprint = middle_footprint(shape, sprite, 1.0);
    Region region = sprite.region;
    vec4 x = vec4(sprite.to_x, sprite.depths.x), y = vec4(sprite.to_y, -1.0);
    // The soft edges of a skewed or vast sprite would stray far beyond its corners, so it needs its region.
    bool has_right_angles = abs(dot(normalize(x.xy), normalize(y.xy))) < 0.3, is_vast = max(footprint.pixels.x, footprint.pixels.y) > 65536.0;
    if (sprite.depths.y <= 1.000001 * sprite.depths.x && sprite.depths.x > MOTES_NEAR && has_right_angles && !is_vast) {
        vec3 scale = sprite.depths.x * vec3(vec2(1.0 / motes_focal), 1.0);
        x.xyz *= scale;
        y = vec4(y.xyz * scale, motes_slice(sprite.depths.x));
    } else {
        PLACED(index, 5u) = floatBitsToUint(vec4(sprite.to_one, sprite.depths.y));
        PLACED(index, 6u) = uvec4(floatBitsToUint(vec2(region.start, region.slope)), region.size.x | region.size.y << 16, region.first << 1 | int(region.across));
    }
    PLACED(index, 0u) = floatBitsToUint(x);
    PLACED(index, 1u) = floatBitsToUint(y);
    PLACED(index, 2u) = floatBitsToUint(vec4(footprint.pixels, footprint.reach));
    PLACED(index, 3u) = floatBitsToUint(shape.part);
    PLACED(index, 4u) = uvec4(packHalf2x16(shape.color.rg), packHalf2x16(shape.color.ba), floatBitsToUint(footprint.level), dither_key_of(shape));
}

// A bit for each block of the tile that the sprite may touch.
uint blocks_touched(Sprite sprite, ivec2 tile) {
    ivec4 box = box_of(sprite.region);
    // For each side, a function of the pixel that is positive inside it, at its greatest over a block.
    mat3x4 sides = transpose(mat4x3(sprite.to_one - sprite.to_x, sprite.to_one + sprite.to_x, sprite.to_one - sprite.to_y, sprite.to_one + sprite.to_y));
    vec2 reach = 0.5 * vec2(BLOCK) + (sprite.depths.y > 1.001 * sprite.depths.x ? 1.0 : 0.1); // Seen aslant, an edge is softer.
    vec4 rest = sides[2] * motes_focal + abs(sides[0]) * reach.x + abs(sides[1]) * reach.y;
    uint bits = 0u;
    for (uint block = 0u; block < BLOCKS; block++) {
        ivec2 corner = corner_of(tile, block);
        vec2 middle = vec2(corner + BLOCK / 2) - 0.5 * vec2(motes_size);
        bool is_outside = any(lessThan(sides[0] * middle.x + sides[1] * middle.y + rest, vec4(0.0)));
        bits |= uint(!is_outside && all(lessThan(ivec4(corner, box.xy), ivec4(box.xy + box.zw, corner + BLOCK)))) << block;
    }
    return bits;
}

void main() {
    uint index = motes_invocation(gl_WorkGroupSize), slot;
    if (phase == SUMMING) {
        if (index < tile_count()) lay_out(index);
        return;
    }
    uint turn = index % sharers, own = gl_LocalInvocationIndex;
    bool is_due = find_item(index / sharers, slot) && sizes[slot] > SMALL && sizes[slot] <= most_tiled;
    if (is_due && phase != COUNTING && turn == 0u) numbers[own] = atomicAdd(placed_count, 1u);
    barrier();
    if (!is_due) return;
    uint number = numbers[own - turn];
    Shape shape = read_shape(slot);
    Sprite sprite;
    if (!place_sprite(shape, sprite)) return;
    if (phase != COUNTING && turn == 0u) {
        keep_placed(number, shape, sprite);
        if (shape.color.a >= MOTES_OPAQUE && !may_be_opaque) may_be_opaque = true;
    }
    float depth = max(0.999 * sprite.depths.x, 1e-30); // That leaves room for rounding, and for MOTES_SAME_DEPTH.
    uint depth_bin = bin_of(depth, 0.0), key = (~floatBitsToUint(depth) & ~uint(TILE_DEPTHS - 1)) | depth_bin;
    for (ivec2 rows = tile_rows(sprite.region) + ivec2(turn, 0); rows.x < rows.y; rows.x += int(sharers))
        for (ivec2 tiles = tiles_in_row(sprite.region, rows.x); tiles.x < tiles.y; tiles.x++) {
            ivec2 tile = sprite.region.across ? ivec2(tiles.x, rows.x) : ivec2(rows.x, tiles.x);
            uint bin = depth_bin * tile_count() + uint(tile.y * tiles_across() + tile.x);
            if (phase == COUNTING) {
                atomicAdd(bins[bin], 1u);
            } else {
                uint at = atomicAdd(bins[bin], 1u);
                if (at < entry_room) entries[at] = uvec2(number << BLOCKS | blocks_touched(sprite, tile), key);
            }
        }
}
