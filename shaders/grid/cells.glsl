// The shape of the neighbour grid. Cells are at least a radius across in y and z, and thinner in
// x, along which they are contiguous. host/sim/grid.c chooses the numbers.
#include "../kernel/common.glsl"

uniform ivec3 motes_cells;
uniform vec3 motes_cell_size, motes_cells_per_unit;
uniform vec3 motes_box_size, motes_boxes_per_unit;
uniform vec3 motes_extent; // The box's size, or 0 on an axis that is too short to tell cells apart.
uniform uint motes_wraps;

// A position as a point of the grid, from 0 to the extent. Clamping brings no two points further
// apart, so particles outside the box still find each other.
vec3 motes_grid_point(vec3 position) {
    precise vec3 t = position * motes_boxes_per_unit + 0.5;
    if (motes_wraps != 0u) t -= floor(t);
    precise vec3 point = clamp(t, 0.0, 1.0) * motes_extent;
    return point;
}

ivec3 motes_grid_cell(vec3 point) {
    return clamp(ivec3(point * motes_cells_per_unit), ivec3(0), motes_cells - 1);
}

uint motes_cell_count() {
    return uint(motes_cells.x * motes_cells.y * motes_cells.z);
}
