// for_each_neighbour. Most candidates are too far away, and a behaviour's body is the costly part,
// so the walk has two phases. The first sifts runs of candidates into bit masks with a cheap,
// generous test. The second visits the set bits, so nearly every lane of the GPU has work to do.
#include "../grid/cells.glsl"

struct motes_Neighbour {
    vec3 offset;
    float distance2;
    uint id;
    Particle particle;
};

#ifndef MOTES_NEIGHBOURS
#define MOTES_FOR_EACH_NEIGHBOUR(site, n) for (motes_Neighbour n; false;)
#else

layout(std430, binding = 2) restrict readonly buffer motes_Starts { uint motes_starts[]; };
layout(std430, binding = 3) restrict readonly buffer motes_Points { vec4 motes_points[]; };

uniform float motes_radius2;
uniform float motes_reach; // The radius, and enough more to cover rounding.

vec3 motes_origin = vec3(0.0); // This particle's position before the pass.

#ifdef MOTES_QUEUE
#define MOTES_QUEUE_DEPTH 10u
shared uvec2 motes_queue[MOTES_QUEUE_DEPTH * MOTES_GROUP_SIZE];
#define MOTES_QUEUED(index) motes_queue[(index) * MOTES_GROUP_SIZE + gl_LocalInvocationIndex]
#else
#define MOTES_QUEUE_DEPTH 1u
#define MOTES_QUEUED(index) walk.spare
#endif

struct motes_Walk {
    vec3 point;      // This particle, in the grid.
    int row, rows;   // Nine rows of cells, and nine more if the sphere crosses the wrap in x.
    vec3 centre;     // This particle as the current row sees it, across any wrap.
    uint next, end;  // The slots of that row that are not sifted yet.
    uint head, tail; // In the queue.
    uvec2 hits;      // A mask, and the slot of its lowest bit. Higher bits are earlier slots.
    uvec2 spare;
    bool drained; // False after `break`.
};

motes_Walk motes_walk_begin() {
    vec3 point = motes_grid_point(motes_origin);
    int rows = 9;
#ifdef MOTES_WRAP
    if (motes_extent.x > 0.0 && min(point.x, motes_extent.x - point.x) < motes_reach) rows = 18;
#endif
    if (!motes_finite(motes_origin) || motes_id >= motes_count) rows = 0;
    return motes_Walk(point, 0, rows, point, 0u, 0u, 0u, 0u, uvec2(0u), uvec2(0u), true);
}

// Finds the slots of the next row's cells that the sphere can touch.
void motes_walk_row(inout motes_Walk walk) {
    int nth = walk.row < 9 ? walk.row : walk.row - 9, layer = nth * 11 >> 5;
    ivec2 row = motes_grid_cell(walk.point).yz + ivec2(nth - 3 * layer, layer) - 1;
    vec2 low = vec2(row) * motes_cell_size.yz - walk.point.yz;
    vec2 gap = max(max(low, -low - motes_cell_size.yz), 0.0);
    float chord2 = motes_reach * motes_reach - dot(gap, gap);
    walk.centre = walk.point;
#ifdef MOTES_WRAP
    ivec2 turns = ivec2(greaterThanEqual(row, motes_cells.yz)) - ivec2(lessThan(row, ivec2(0)));
    turns *= ivec2(greaterThan(motes_extent.yz, vec2(0.0)));
    row -= turns * motes_cells.yz;
    walk.centre.yz -= vec2(turns) * motes_extent.yz;
    if (walk.row >= 9) walk.centre.x += walk.point.x < motes_reach ? motes_extent.x : -motes_extent.x;
#endif
    walk.row++;
    walk.next = walk.end = 0u;
    if (chord2 < 0.0 || any(greaterThanEqual(uvec2(row), uvec2(motes_cells.yz)))) return;
    vec2 span = (walk.centre.x + vec2(-1.0, 1.0) * sqrt(chord2)) * motes_cells_per_unit.x;
    ivec2 cells = ivec2(clamp(span, 0.0, float(motes_cells.x - 1)));
    int first = (row.y * motes_cells.y + row.x) * motes_cells.x;
    walk.next = motes_starts[first + cells.x];
    walk.end = motes_starts[first + cells.y + 1];
}

// Tests up to 32 candidates, four at a time.
uvec2 motes_walk_sift(inout motes_Walk walk) {
    uint first = walk.next >> 2, end = min(walk.end, 4u * first + 32u);
    uint plane = motes_stride >> 2, mask = 0u, quad = first;
    for (; 4u * quad < end; quad++) {
        vec4 x = motes_points[quad] - walk.centre.x;
        vec4 y = motes_points[quad + plane] - walk.centre.y;
        vec4 z = motes_points[quad + 2u * plane] - walk.centre.z;
        vec4 excess = fma(x, x, fma(y, y, fma(z, z, vec4(-motes_reach * motes_reach))));
        uvec4 inside = floatBitsToUint(excess) >> 31;
        mask = (((mask << 1 | inside.x) << 1 | inside.y) << 1 | inside.z) << 1 | inside.w;
    }
    mask = bitfieldExtract(mask, int(4u * quad - end), int(end - walk.next));
    walk.next = end;
    return uvec2(mask, end - 1u);
}

bool motes_walk_refill(inout motes_Walk walk, uint site) {
    if (!walk.drained) return false;
    walk.drained = false;
    walk.head = walk.tail = 0u;
    while (walk.tail < MOTES_QUEUE_DEPTH) {
        if (walk.next == walk.end) {
            if (walk.row == walk.rows) break;
            motes_walk_row(walk);
            uint candidates = walk.end - walk.next;
            if (!motes_spend(site, int(candidates), candidates)) return false;
        }
        uvec2 hits = motes_walk_sift(walk);
        if (hits.x != 0u) MOTES_QUEUED(walk.tail) = hits;
        walk.tail += uint(hits.x != 0u);
    }
    return walk.tail != 0u;
}

bool motes_walk_next(inout motes_Walk walk, out motes_Neighbour n) {
    if (walk.hits.x == 0u) {
        walk.drained = walk.head == walk.tail;
        if (walk.drained) return false;
        walk.hits = MOTES_QUEUED(walk.head);
        walk.head++;
    }
    int bit = findMSB(walk.hits.x);
    walk.hits.x ^= 1u << bit;
    n.particle = motes_read_before(walk.hits.y - uint(bit), n.id);
    // `precise`, so that every variant of this code finds the same set.
    precise vec3 offset = n.particle.position - motes_origin;
#ifdef MOTES_WRAP
    offset = fma(roundEven(offset * motes_boxes_per_unit), -motes_box_size, offset);
#endif
    precise float distance2 = fma(offset.z, offset.z, fma(offset.y, offset.y, offset.x * offset.x));
    n.offset = offset;
    n.distance2 = distance2;
    return true;
}

bool motes_is_neighbour(motes_Neighbour n) {
    return n.distance2 < motes_radius2 && n.id != motes_id;
}

#define MOTES_FOR_EACH_NEIGHBOUR(site, n)                                                          \
    for (motes_Walk motes_walk = motes_walk_begin(); motes_walk_refill(motes_walk, site);)         \
        for (motes_Neighbour n; motes_walk_next(motes_walk, n);)                                   \
            if (!motes_is_neighbour(n)) {                                                          \
            } else

#endif
