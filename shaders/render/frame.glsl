// The frame, which dots are drawn into with atomic operations whose result does not depend on their
// order. Include behaviour/common.glsl and dot.glsl first.

// What its words mean is for each style to say.
layout(std430) restrict buffer motes_Frame { uint motes_frame[]; };

// The frame holds one band of the picture's rows: the first, and how many. Only the writing of a
// pixel may depend on it, so that a picture is the same however it is divided.
uniform ivec2 motes_band;

uint motes_pixel(ivec2 at) {
    return uint((at.y - motes_band.x) * motes_size.x + at.x);
}

bool motes_in_frame(ivec2 at) {
    return all(lessThan(uvec2(at.x, at.y - motes_band.x), uvec2(motes_size.x, motes_band.y)));
}

uint motes_frame_plane() {
    return uint(motes_size.x * motes_band.y);
}

// What of a rectangle (its first corner, then its size) is in the band.
ivec4 motes_in_band(ivec4 bounds) {
    int top = max(bounds.y, motes_band.x), bottom = min(bounds.y + bounds.w, motes_band.x + motes_band.y);
    return ivec4(bounds.x, top, bounds.z, max(bottom - top, 0));
}

// Dots too large for one invocation. It starts with the arguments of the dispatch that draws them.
layout(std430) restrict buffer motes_Large {
    uvec3 motes_large_groups;
    uint motes_large_count;
    uint motes_large_area; // In 1024ths of the screen.
    motes_Dot motes_large[];
};

uniform uint motes_large_capacity;

// The pixels whose centres a dot may cover, or with `touching` all that it may touch: the first
// corner, then the size.
ivec4 motes_bounds(motes_Dot spot, bool touching) {
    float radius = spot.radius - (touching ? 0.0 : 0.5);
    vec2 low = max(floor(spot.centre - radius), 0.0);
    vec2 high = min(ceil(spot.centre + radius), vec2(motes_size));
    return ivec4(low, max(high - low, 0.0));
}

// Pixel number `i` of a rectangle, in reading order, and the step from any pixel to the one `i` later.
ivec2 motes_pixels_on(ivec4 bounds, uint i) {
    return i < 2u ? ivec2(i, 0) : ivec2(i % uint(bounds.z), i / uint(bounds.z));
}

// Brings a pixel that has stepped off the right of a rectangle to the next row. It saves a division.
ivec2 motes_within(ivec4 bounds, ivec2 at) {
    return at.x < bounds.x + bounds.z ? at : at + ivec2(-bounds.z, 1);
}

bool motes_defer(motes_Dot spot, ivec2 size) {
    uint index = atomicAdd(motes_large_count, 1u);
    if (index >= motes_large_capacity) return false;
    motes_large[index] = spot;
    if (index < 65535u) atomicMax(motes_large_groups.x, index + 1u);
    atomicAdd(motes_large_area, uint(1024.0 * float(size.x * size.y) / float(motes_size.x * motes_size.y)));
    return true;
}
