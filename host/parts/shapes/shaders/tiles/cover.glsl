// The tiles that a region touches, taken one row of tiles at a time, or one column if its runs are columns.

// The first such row, and the one after the last.
ivec2 tile_rows(Region region) {
    return ivec2(region.first, region.first + region.size.y + int(TILE) - 1) / int(TILE);
}

// The same, for the tiles in one row.
ivec2 tiles_in_row(Region region, int row) {
    ivec2 runs = clamp(row * int(TILE) - region.first + ivec2(0, TILE - 1), 0, region.size.y - 1);
    vec2 starts = vec2(run_start(region, float(runs.x)), run_start(region, float(runs.y)));
    ivec2 ends = ivec2(min(starts.x, starts.y), max(starts.x, starts.y)) + ivec2(0, region.size.x);
    return (clamp(ends, 0, region.across ? motes_size.x : motes_size.y) + ivec2(0, TILE - 1)) / int(TILE);
}
