// What the solid layers hide. Each has a sheet of the array, with its depth and its alpha in each pixel.
uniform sampler2DArray motes_covers;
uniform uint motes_cover_count;
uniform float motes_cover_scale; // From this layer's depths to those of the sheets.

// The share of light from that depth which gets past them. `own` is this layer's sheet, if it has one.
// At one depth, the later layer is in front.
float motes_uncovered(ivec2 at, float depth, uint own) {
    float share = 1.0;
    depth *= motes_cover_scale;
    for (uint i = 0u; i < motes_cover_count; i++) {
        vec2 cover = texelFetch(motes_covers, ivec3(at, i), 0).xy;
        if (i != own && (cover.x < depth || (cover.x == depth && i > own))) share *= 1.0 - cover.y;
    }
    return share;
}
