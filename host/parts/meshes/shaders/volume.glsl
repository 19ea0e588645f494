// What the kernels that turn triangles into a signed distance volume share. They measure in cells,
// and a cell's centre is at its index. mesh_volume.c runs them in this order:
//
//   clear    Empties the buffers.
//   touch    Each triangle marks the cells near it, and the rows of cells that pass through it.
//   vote     Each cell counts the directions in which it is enclosed.
//   flood    Spreads the nearest point of the surface from the marked cells to all the others.
//   finish   Writes distances and normals to the texture.
#include <behaviour/common.glsl>

uniform uint side; // Cells along each axis: at most 256.
#define CELLS (side * side * side)

uint index_of(ivec3 cell) {
    return uint(cell.x) + side * (uint(cell.y) + side * uint(cell.z));
}

ivec3 cell_of(uint index) {
    return ivec3(index % side, index / side % side, index / (side * side));
}

// The cell that is `along` an axis, and `across` the two that follow it.
ivec3 cell_in_row(int axis, int along, ivec2 across) {
    return axis == 0 ? ivec3(along, across) : axis == 1 ? ivec3(across.y, along, across.x) : ivec3(across, along);
}

// A mark is the offset to a point of the surface, a byte for each axis, under a byte of its length.
// So the least mark is the nearest, in whatever order they arrive.
const float REACH = 2.0;
const uint NOTHING = ~0u;

uint mark_from(vec3 offset) {
    return packSnorm4x8(vec4(offset / REACH, 0.0)) | uint(length(offset) * (254.0 / REACH)) << 24;
}

vec3 mark_offset(uint mark) {
    return REACH * unpackSnorm4x8(mark).xyz;
}

// A point of the surface, in 256ths of a cell. NOTHING unpacks to a point that is beyond any other.
uvec2 point_pack(vec3 point) {
    uvec3 steps = uvec3(256.0 * point + 0.5);
    return uvec2(steps.x | steps.y << 16, steps.z);
}

vec3 point_unpack(uvec2 bits) {
    return vec3(bits.x & 0xffffu, bits.x >> 16, bits.y) / 256.0;
}
