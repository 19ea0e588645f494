// Writes each cell's signed distance, and then the direction in which that grows.
#include "volume.glsl"
layout(local_size_x = 256) in;

layout(std430) restrict readonly buffer From { uvec2 points[]; };
layout(std430) restrict readonly buffer Crossings { int votes[]; };
layout(rgba16f, binding = 0) restrict writeonly uniform image3D volume;

uniform float cell_size;

float distance_at(ivec3 cell) {
    uint index = index_of(cell);
    bool inside = votes[index] + votes[CELLS + index] + votes[2u * CELLS + index] > 3;
    return (inside ? -1.0 : 1.0) * distance(point_unpack(points[index]), vec3(cell));
}

void main() {
    uint index = motes_invocation(gl_WorkGroupSize);
    if (index >= CELLS) return;
    ivec3 cell = cell_of(index);
    vec3 slope;
    for (int axis = 0; axis < 3; axis++) {
        ivec3 step = cell_in_row(axis, 1, ivec2(0));
        ivec3 low = max(cell - step, 0), high = min(cell + step, int(side) - 1);
        slope[axis] = (distance_at(high) - distance_at(low)) / float(high[axis] - low[axis]);
    }
    imageStore(volume, cell, vec4(cell_size * distance_at(cell), slope));
}
