// Which cells surround a point.

// Few indices are outside, and a remainder is slow. GLSL leaves that of a negative int undefined.
ivec3 motes_wrapped(ivec3 index, ivec3 size) {
    if (all(lessThan(uvec3(index), uvec3(size)))) return index;
    ivec3 below = index >> 31;
    return ((index ^ below) % size ^ below) + (size & below);
}

// Offsets along each axis, which add up to a cell's place in its plane.
struct motes_Corners {
    uvec3 low, high;
    vec3 t; // From low to high.
};

// `point` is in cells from the grid's corner.
motes_Corners motes_corners(vec3 point, ivec3 size, bool wraps) {
    point = wraps ? clamp(point - 0.5, -1e9, 1e9) : clamp(point - 0.5, vec3(0.0), vec3(size - 1));
    vec3 whole = floor(point), t = point - whole;
    // The clamp is for NaN.
    ivec3 low = wraps ? motes_wrapped(ivec3(whole), size) : clamp(ivec3(whole), ivec3(0), size - 1);
    ivec3 high = wraps ? (low + 1) * ivec3(notEqual(low + 1, size)) : min(low + 1, size - 1);
    uvec3 strides = uvec3(1, size.x, size.x * size.y);
    return motes_Corners(uvec3(low) * strides, uvec3(high) * strides, t);
}
