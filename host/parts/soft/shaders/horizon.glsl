// For each tile of the band, how far back a fragment may still change any of its pixels. horizon.comp finds that between
// rounds of drawing, so that a shape which is wholly behind need not try its pixels. Include soft.glsl first.

const int HORIZON_TILE = 16; // As in ../drawer.c.

// The least, over the tile, of the inverted third depth and of the opaque one; and the most slices that let light through.
layout(std430) restrict buffer motes_Horizon { uvec4 horizon[]; };

// `at` counts rows from the top of the band.
uint horizon_tile(ivec2 at) {
    ivec2 tile = at / HORIZON_TILE;
    return uint(tile.y * ((motes_size.x - 1) / HORIZON_TILE + 1) + tile.x);
}

// Whether motes_may_cover would turn away every fragment in a box, which is its first corner and then its size, if none
// is nearer than `depth` or has more than `alpha`. For a large box it does not look.
bool is_past_horizon(ivec4 box, float depth, float alpha) {
    box = motes_in_band(box) - ivec4(0, motes_band.x, 0, 0);
    if (max(box.z, box.w) > 5 * HORIZON_TILE) return false;
    uvec3 known = uvec3(~0u, ~0u, 0u);
    for (int y = box.y & -HORIZON_TILE; y < box.y + box.w; y += HORIZON_TILE)
        for (int x = box.x & -HORIZON_TILE; x < box.x + box.z; x += HORIZON_TILE) {
            uvec3 tile = horizon[horizon_tile(ivec2(x, y))].xyz;
            known = uvec3(min(known.xy, tile.xy), max(known.z, tile.z));
        }
    depth = max(0.999 * depth, 1e-30); // That leaves room for rounding, and for MOTES_SAME_DEPTH.
    bvec2 is_behind = lessThan(uvec2(~floatBitsToUint(depth)), known.xy);
    if (motes_second_pass == 0u) return alpha >= MOTES_OPAQUE ? is_behind.y : is_behind.x;
    return is_behind.y || (is_behind.x && uint(motes_slice(depth)) >= known.z);
}
