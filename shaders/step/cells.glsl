// The tiles and cells of the neighbour search, which host/step/cell_table.h describes. Cells are at
// least a radius across in y and z, and thinner in x, along which they are contiguous.

uniform vec3 motes_cells; // In a tile.
uniform uint motes_row_cells, motes_outer_cells, motes_all_cells;
uniform vec3 motes_tile_size, motes_tiles_per_unit, motes_cells_per_unit; // 0 on an ignored axis.
uniform vec3 motes_box_size, motes_boxes_per_unit;
uniform ivec3 motes_tile_mask, motes_tile_hash;
uniform uint motes_tile_starts;
uniform vec3 motes_rough_scale;

#if !defined(MOTES_NEIGHBOURS)
uniform uint motes_wraps;
#elif defined(MOTES_WRAP)
const uint motes_wraps = 1u;
#else
const uint motes_wraps = 0u;
#endif

struct motes_Point {
    ivec3 tile;
    vec3 at; // In cells from the tile's corner.
};

// This many tiles from the origin, one float is more than a radius from the next.
const float MOTES_LAST_TILE = 8388608.0;

// Takes the nearest whole number of periods from x, and returns that number. Nothing is rounded:
// each product is of 12 bits of the number and 12 of the period. Beyond the last tile, a particle's
// neighbours have the very same x, so any number that depends only on x will do.
ivec3 motes_divide(inout vec3 x, vec3 period, vec3 inverse) {
    precise vec3 high = uintBitsToFloat(floatBitsToUint(period) & 0xfffff000u), low = period - high;
    precise vec3 guess = x * inverse, coarse = 4096.0 * roundEven(guess / 4096.0);
    precise vec3 rest = x - coarse * high - coarse * low, fine = roundEven(rest * inverse);
    rest = rest - fine * high - fine * low;
    precise vec3 last = roundEven(rest * inverse);
    rest -= last * period;
    bvec3 beyond = greaterThanEqual(abs(guess), vec3(MOTES_LAST_TILE));
    vec3 scrambled = vec3(motes_mix(floatBitsToUint(abs(x)).xyzz).xyz >> 8);
    x = mix(rest, vec3(0.0), beyond);
    return ivec3(mix(coarse + fine + last, scrambled, beyond));
}

// It is `precise`, so that every program puts a position in the same cell.
motes_Point motes_locate(vec3 position) {
    ivec3 tile = ivec3(0);
    precise vec3 tiles = abs(position * motes_tiles_per_unit);
    if (max(tiles.x, max(tiles.y, tiles.z)) > 0.5) {
        if (motes_wraps != 0u) motes_divide(position, motes_box_size, motes_boxes_per_unit);
        tile = motes_divide(position, motes_tile_size, motes_tiles_per_unit) & motes_tile_mask;
    }
    precise vec3 at = clamp(fma(position, motes_cells_per_unit, 0.5 * motes_cells), vec3(0.0), 0.9999999 * motes_cells);
    return motes_Point(tile, at);
}

// Where a tile's cells start in the table.
uint motes_tile_start(ivec3 tile) {
    ivec3 terms = (tile & motes_tile_mask) * motes_tile_hash;
    uint hash = uint(terms.x + terms.y + terms.z), start, unused;
    umulExtended(hash, motes_tile_starts, start, unused);
    return hash == 0u ? motes_outer_cells : start;
}

// How many of a tile's cells come before the row with this y and z.
uint motes_row_start(vec2 row) {
    return uint(fma(row.y, motes_cells.y, row.x)) * motes_row_cells;
}

// For the sieve: x, and y and z within a row, as whole numbers of about a sixtieth of the radius.
// Adding 1.5 × 2²³ leaves the nearest in the low bits, sooner than a conversion does.
ivec3 motes_rough(vec3 place) {
    return floatBitsToInt(fma(place, motes_rough_scale, vec3(12582912.0))) - 0x4b400000;
}
