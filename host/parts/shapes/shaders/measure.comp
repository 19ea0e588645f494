// Finds how many pixels each shape may cover, and counts the shapes of each size, from which the host
// bounds the cost of the frame.
layout(local_size_x = 256) in;

#include "shape.glsl"
#include <render/frame.glsl>
#include <render/glow.glsl>
#include "tiles/cover.glsl"

// As the host's Tally. There are four sizes to an octave.
const uint KIND_COUNTS = SIZES, SPRITE_COUNTS = KIND_COUNTS + 4u, TILE_COUNTS = SPRITE_COUNTS + SIZES;
#ifdef SPRITES
const uint COUNTS = TILE_COUNTS + SIZES;
#else
const uint COUNTS = SPRITE_COUNTS;
#endif
layout(std430) restrict buffer Tally { uint tally[]; };
#ifndef MESHES
layout(std430) restrict writeonly buffer Sizes { uint sizes[]; };
#endif
uniform uint solid, counts_tiles;

shared uint counts[COUNTS];

uint class_of(uint size) {
    return (floatBitsToUint(float(size)) >> 21) - 4u * 127u;
}

uint size_of(Shape shape) {
#ifdef SPRITES
    Sprite sprite;
    uint size = place_sprite(shape, sprite) ? pixels_in(sprite.region) : 0u;
    if (size > SMALL && counts_tiles != 0u) {
        int count = 0;
        for (ivec2 rows = tile_rows(sprite.region); rows.x < rows.y; rows.x++) {
            ivec2 tiles = tiles_in_row(sprite.region, rows.x);
            count += tiles.y - tiles.x;
        }
        atomicAdd(counts[SPRITE_COUNTS + class_of(size)], 1u);
        atomicAdd(counts[TILE_COUNTS + class_of(size)], uint(count));
    }
    return size;
#else
#ifndef MESHES
    if (shape.kind == MOTES_DOT) {
        motes_Dot spot;
        if (!place_dot(shape, solid == 0u, false, spot)) return 0u;
        ivec2 size = motes_bounds(spot, true).zw;
        return min(uint(size.x * size.y), solid != 0u ? ~0u : motes_samples);
    }
    if (shape.kind == MOTES_LINE) {
        Line line;
        return place_line(shape, solid != 0u, line) ? pixels_in(line.region) : 0u;
    }
#endif
    Triangle triangle;
    return place_triangle(shape, triangle) ? pixels_in(triangle.region) : 0u;
#endif
}

void main() {
    uint own = gl_LocalInvocationIndex, item;
    for (uint i = own; i < COUNTS; i += gl_WorkGroupSize.x) counts[i] = 0u;
    barrier();
    bool is_due = find_item(motes_invocation(gl_WorkGroupSize), item);
#ifdef MESHES
    is_due = is_due && copy_of(item) >= COARSE;
#endif
    if (is_due) {
        Shape shape = read_shape(item);
        uint size = size_of(shape);
        if (size != 0u) atomicAdd(counts[class_of(size)], 1u);
#ifndef MESHES
        sizes[item] = size;
#endif
#if !defined(SPRITES) && !defined(MESHES)
        counts[KIND_COUNTS + shape.kind] = 1u;
#endif
    }
    barrier();
    for (uint i = own; i < COUNTS; i += gl_WorkGroupSize.x)
        if (counts[i] != 0u) atomicAdd(tally[i], counts[i]);
}
