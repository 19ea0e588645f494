// Gives one word of each cell the value that a grid of another size or box has at its centre.
#include <behaviour/common.glsl>
#include "corners.glsl"
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer From { uint from[]; };
layout(std430) restrict writeonly buffer To { uint to[]; };

uniform ivec3 from_size, to_size;
uniform vec3 ratio; // The width of a new cell, in old cells. It is 0 where either grid is one cell thick.
uniform uint word, blends, wraps;

uint old(uint next, uint cell) {
    return from[(word + next) * (MOTES_PLANE(uint(from_size.x * from_size.y * from_size.z))) + cell];
}

#ifdef DOUBLES
#define Real double
#define OLD(cell) packDouble2x32(uvec2(old(0u, cell), old(1u, cell)))
#else
#define Real float
#define OLD(cell) uintBitsToFloat(old(0u, cell))
#endif

// Unlike mix, it keeps a cell exact, whatever is beside it, where the two grids line up.
Real between(Real a, Real b, float t) {
    return t == 0.0 ? a : mix(a, b, Real(t));
}

Real row(motes_Corners k, uint first) {
    return between(OLD(first + k.low.x), OLD(first + k.high.x), k.t.x);
}

Real sheet(motes_Corners k, uint first) {
    return between(row(k, first + k.low.y), row(k, first + k.high.y), k.t.y);
}

void main() {
    uvec3 size = uvec3(to_size);
    uint cell = motes_invocation(gl_WorkGroupSize), count = size.x * size.y * size.z;
    if (cell >= count) return;
    vec3 index = vec3(cell % size.x, cell / size.x % size.y, cell / size.x / size.y);
    vec3 point = (index + 0.5 - 0.5 * vec3(size)) * ratio + 0.5 * vec3(from_size);
    motes_Corners k = motes_corners(point, from_size, wraps != 0u);
    Real value = between(sheet(k, k.low.z), sheet(k, k.high.z), k.t.z);
    uint plane = MOTES_PLANE(count), at = word * plane + cell;
#ifdef DOUBLES
    to[at] = unpackDouble2x32(value).x;
    to[at + plane] = unpackDouble2x32(value).y;
#else
    uvec3 nearest = k.low + (k.high - k.low) * uvec3(greaterThanEqual(k.t, vec3(0.5)));
    to[at] = blends != 0u ? floatBitsToUint(value) : old(0u, nearest.x + nearest.y + nearest.z);
#endif
}
