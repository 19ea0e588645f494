// The cells of the neighbour search. They are at least a radius across in y and z, and thinner in
// x, along which they are contiguous. host/step/neighbours.c chooses the numbers.

uniform vec3 motes_cells;
uniform uint motes_row_cells, motes_all_cells;
uniform vec3 motes_cell_size, motes_cells_per_unit;
uniform vec3 motes_box_size, motes_boxes_per_unit;
uniform vec3 motes_extent; // The box's size, or 0 on an axis that is too short to tell cells apart.
uniform vec3 motes_periodic; // 1 where the rows wrap, and else 0.
uniform uint motes_wraps;
uniform vec3 motes_rough_scale;

// Whether a position is beyond a box that wraps, by more than rounding.
bool motes_is_outsider(vec3 position) {
    precise vec3 t = abs(position * motes_boxes_per_unit);
    return motes_wraps != 0u && max(t.x, max(t.y, t.z)) > 0.5000005;
}

// A position as a point among the cells, from 0 to the extent. Clamping brings no two points further
// apart, so particles outside a box that does not wrap still find each other.
vec3 motes_search_point(vec3 position) {
    vec3 t = position * motes_boxes_per_unit + 0.5;
    return clamp(motes_is_outsider(position) ? fract(t) : t, 0.0, 1.0) * motes_extent;
}

ivec3 motes_search_cell(vec3 point) {
    return clamp(ivec3(point * motes_cells_per_unit), ivec3(0), ivec3(motes_cells) - 1);
}

// For the sieve: x, and y and z within a row, as whole numbers of about a sixtieth of the radius.
// Adding 1.5 × 2²³ leaves the nearest in the low bits, sooner than a conversion does.
ivec3 motes_rough(vec3 place) {
    return floatBitsToInt(fma(place, motes_rough_scale, vec3(12582912.0))) - 0x4b400000;
}

// After the real cells come some for positions that are not finite, so that they do not all queue for one.
const uint MOTES_STRAY_CELLS = 1024u;
