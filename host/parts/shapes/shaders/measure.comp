// Finds how many pixels each shape may cover, and counts the shapes of each size, from which the host
// bounds the cost of the frame.
layout(local_size_x = 256) in;

#include "shape.glsl"
#include <render/frame.glsl>
#include <render/glow.glsl>

// Four sizes to an octave, and then a count for each kind of shape.
const uint COUNTS = SIZES + 4;
layout(std430) restrict buffer Tally { uint tally[]; };
layout(std430) restrict writeonly buffer Sizes { uint sizes[]; };
uniform uint solid;

shared uint counts[COUNTS];

uint size_of(Shape shape) {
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
    Triangle triangle;
    return place_triangle(shape, triangle) ? pixels_in(triangle.region) : 0u;
}

void main() {
    uint own = gl_LocalInvocationIndex, slot;
    if (own < COUNTS) counts[own] = 0u;
    barrier();
    if (find_slot(motes_invocation(gl_WorkGroupSize), slot)) {
        Shape shape = read_shape(slot);
        uint size = size_of(shape);
        sizes[slot] = size;
        if (size != 0u) atomicAdd(counts[(floatBitsToUint(float(size)) >> 21) - 4u * 127u], 1u);
        counts[uint(SIZES) + shape.kind] = 1u;
    }
    barrier();
    if (own < COUNTS && counts[own] != 0u) atomicAdd(tally[own], counts[own]);
}
