// for_each_near. It walks the box of cells round a sphere of any size, in runs: a run is the part of
// a row that lies in one tile. If that would take longer than trying every particle, it does that.

uniform float motes_unwrapped2; // No pair at less than this squared distance is nearer across a wrap.

struct motes_Near {
    vec3 place;
    motes_Ruler ruler;
    motes_Point point;
    vec3 radius;           // In cells, as are the next three, which count from the point's tile.
    vec3 low, high, next;  // The box's first and last cells, and the one that the next run starts at.
    bool tries_all;
    ivec3 tile;            // Of this run.
    uint motes_more;       // 1 until the last run has begun.
    uint motes_slot, motes_left;
};

motes_Ruler motes_ruler(float reach) {
    const float LARGE = 9223372036854775808.0, ORDINARY = 1099511627776.0; // 2⁶³ and 2⁴⁰.
    float scale = reach < 1.0 / ORDINARY ? LARGE : reach > ORDINARY ? 1.0 / LARGE : 1.0;
    precise float scaled = scale * reach, reach2 = scaled * scaled;
    return motes_Ruler(scale, reach2, scale == 1.0 ? motes_unwrapped2 : 0.0);
}

// How many cells a point may be out by, through rounding.
#define MOTES_SLACK (4e-6 * motes_cells)

motes_Near motes_near_begin(vec3 place, float reach) {
    const float MOST_CELLS = 262144.0; // On an axis, so that floats can tell their tiles.
    motes_Near walk;
    walk.place = place;
    walk.ruler = motes_ruler(reach);
    walk.point = motes_locate(place);
    bool is_number = (floatBitsToUint(reach) & 0x7fffffffu) <= 0x7f800000u;
    walk.motes_more = uint(motes_finite(place) && is_number && reach > 0.0);
    reach = min(reach, 3e38);
    vec3 radius = clamp(1.001 * reach * motes_cells_per_unit, 1e-9, MOST_CELLS);
    vec3 low = floor(walk.point.at - radius - MOTES_SLACK), high = floor(walk.point.at + radius + MOTES_SLACK);

    // A sphere that goes right round a wrap takes each cell of that axis once, with no trimming.
    vec3 around = motes_cells * (vec3(uvec3(motes_tile_mask)) + 1.0);
    bvec3 goes_round = greaterThanEqual(high - low + 1.0, around);
    walk.radius = mix(radius, vec3(1e12), goes_round);
    walk.next = walk.low = mix(low, vec3(0.0), goes_round);
    walk.high = mix(high, around - 1.0, goes_round);

    // Tiles beyond the last are in no order, so only a sphere within one of them can be walked.
    vec3 tiles = reach * motes_tiles_per_unit, furthest = abs(place) * motes_tiles_per_unit + tiles;
    vec3 disorder = step(0.4, tiles) * step(0.99 * MOTES_LAST_TILE, furthest), size = walk.high - walk.low + 1.0;
    walk.tries_all = disorder != vec3(0.0) || max(size.x, max(size.y, size.z)) > MOST_CELLS ||
                     size.y * size.z * (1.0 + size.x / motes_cells.x) > float(motes_count) + 64.0;
    walk.tile = ivec3(0);
    walk.motes_slot = walk.motes_left = 0u;
    return walk;
}

// Takes on the next run's candidates, and charges them.
motes_Neighbour motes_near_run(inout motes_Near walk, uint site) {
    vec3 at = walk.point.at, first = walk.next;
    vec2 gap = max(abs(at.yz - first.yz - 0.5) - 0.5 - MOTES_SLACK.yz, 0.0) / walk.radius.yz;
    float chord2 = 1.0 - dot(gap, gap), half_chord = walk.radius.x * sqrt(max(chord2, 0.0)) + MOTES_SLACK.x;
    float row_end = min(floor(at.x + half_chord), walk.high.x) + 1.0;
    first.x = max(first.x, floor(at.x - half_chord));
    vec3 tiles = floor((first + 0.5) / motes_cells), corner = tiles * motes_cells;
    float end = min(row_end, corner.x + motes_cells.x);
    walk.tile = walk.point.tile + ivec3(tiles) & motes_tile_mask;
    uvec2 cells = motes_tile_start(walk.tile) + motes_row_start(first.yz - corner.yz) +
                  uvec2(vec2(first.x, end) - corner.x);
    if (chord2 < 0.0 || end <= first.x) cells = uvec2(0u);
    if (walk.tries_all) cells = uvec2(0u, motes_all_cells);
    walk.motes_slot = motes_starts[cells.x];
    walk.motes_left = motes_starts[cells.y] - walk.motes_slot;

    walk.next.x = end;
    if (end >= row_end) walk.next.xy = vec2(walk.low.x, first.y + 1.0);
    if (walk.next.y > walk.high.y) walk.next.yz = vec2(walk.low.y, first.z + 1.0);
    bool fuelled = motes_spend(site, int(walk.motes_left) + 1, walk.motes_left + 1u);
    if (!fuelled) walk.motes_left = 0u;
    if (!fuelled || walk.tries_all || walk.next.z > walk.high.z) walk.motes_more = 0u;
    return motes_Neighbour(vec3(0.0), 0.0, 0u, motes_blank());
}

// Runs of different tiles may overlap in the table, so a particle counts only in its own tile's.
bool motes_near_meet(motes_Near walk, out motes_Neighbour n) {
    n.particle = motes_read_before(walk.motes_slot, n.id);
    bool is_near = motes_measure(n, walk.place, walk.ruler);
    if (is_near && !walk.tries_all) is_near = motes_locate(n.particle.position).tile == walk.tile;
    return is_near;
}

// host/glsl/rewrite.c puts `for (motes_Near motes_near = motes_near_begin(place, reach)` in front.
// As in MOTES_WHILE_WALKING, candidates that are left after `break` end the outer loop too.
#define MOTES_FOR_EACH_NEAR(site, n)                                                               \
    ; motes_near.motes_more != 0u; motes_near.motes_more &= motes_min(motes_near.motes_left, 1u) ^ 1u) \
        for (motes_Neighbour n = motes_near_run(motes_near, site); motes_near.motes_left != 0u;    \
             motes_near.motes_slot++, motes_near.motes_left--)                                     \
            if (!motes_near_meet(motes_near, n)) {                                                 \
            } else
