// Finds how many pixels each shape may cover, and counts the shapes of each size, from which the host
// bounds the cost of the frame.
layout(local_size_x = 256) in;

#include "shape.glsl"
#include <render/frame.glsl>
#include <render/glow.glsl>

// Four sizes to an octave, and then a count for each kind of shape.
const uint COUNTS = SIZES + 4;
layout(std430) restrict buffer Tally { uint tally[]; };
#ifndef MESHES
layout(std430) restrict writeonly buffer Sizes { uint sizes[]; };
#endif
uniform uint solid;

shared uint counts[COUNTS];

uint size_of(Shape shape) {
#ifdef SPRITES
    Sprite sprite;
    return place_sprite(shape, sprite) ? pixels_in(sprite.region) : 0u;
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
    if (own < COUNTS) counts[own] = 0u;
    barrier();
    bool is_due = find_item(motes_invocation(gl_WorkGroupSize), item);
#ifdef MESHES
    is_due = is_due && copy_of(item) >= COARSE;
#endif
    if (is_due) {
        Shape shape = read_shape(item);
        uint size = size_of(shape);
        if (size != 0u) atomicAdd(counts[(floatBitsToUint(float(size)) >> 21) - 4u * 127u], 1u);
#ifndef MESHES
        sizes[item] = size;
#endif
#if !defined(SPRITES) && !defined(MESHES)
        counts[uint(SIZES) + shape.kind] = 1u;
#endif
    }
    barrier();
    if (own < COUNTS && counts[own] != 0u) atomicAdd(tally[own], counts[own]);
}
