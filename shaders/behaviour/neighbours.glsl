// for_each_neighbour. The cells of a row lie side by side in the sorted copy, so the candidates are
// nine runs of slots, each trimmed to what the sphere can touch. This file has the plain walk, which
// tries every candidate. sift.glsl has a quicker one that meets the same neighbours in the same order.
// Both avoid early returns, step() and loop tests with effects, which NVIDIA's compiler makes long.
#include <step/cells.glsl>

layout(std430) restrict readonly buffer motes_Starts { uint motes_starts[]; };

// How distances are compared with a reach. The square of a very long or short one is beyond a float.
struct motes_Ruler {
    float scale;  // A power of two that lengths are multiplied by first. It is 1 for an ordinary reach.
    float reach2; // The square of the scaled reach.
    float plain2; // Below this squared distance, a pair needs neither scaling nor wrapping.
};

uniform motes_Ruler motes_radius_ruler;
uniform float motes_flatness; // Huge if the box has no depth, so that any offset in z must be wrapped. Otherwise 0.
// The reach is the radius, and enough more to cover rounding.
uniform float motes_row_reach; // In cells along a row.
uniform vec2 motes_row_size;   // In y and z, as multiples of the reach.

vec3 motes_origin = vec3(0.0); // This particle's position before the pass.

// Rows count from 0 to 8, and then from 9 to 17 if the sphere reaches the next tile in x.
const int MOTES_NO_ROW = 18;

// The members that the loops' macros name have the prefix, to be safe from a behaviour's macros.
struct motes_Walk {
    int motes_row; // The next to look at.
    uint resume;   // If a sift has stopped within that row, the slot to go on from. Or else 0.
    // The plain walk's next slot, and how many are left in its row. For a sift, an entry of its queue.
    uint motes_slot, motes_left;
    uint entry; // Which entry that is.
};

motes_Walk motes_walk_begin() {
    return motes_Walk(motes_finite(motes_origin) && motes_id < motes_count ? 0 : MOTES_NO_ROW, 0u, 0u, 0u, 0u);
}

// This particle among the cells. It is worked out afresh for each use, since keeping it would take
// registers from the behaviour; naming `walk` stops the compiler from doing so.
motes_Point motes_walk_point(motes_Walk walk) {
    return motes_locate(motes_origin + uintBitsToFloat(walk.resume & motes_zero));
}

// On which axes a walk reaches into another tile.
bvec3 motes_at_edge(motes_Point point) {
    return lessThanEqual(min(point.at, motes_cells - point.at), vec3(motes_row_reach, 1.0, 1.0));
}

int motes_walk_rows(motes_Point point) {
    return motes_at_edge(point).x ? 18 : 9;
}

// The first slot of a row's candidates, and the one after the last. `seen` is this particle as that
// row sees it: from the row's own tile in x, and from its corner in y and z.
uvec2 motes_row_slots(motes_Point point, int nth, out vec3 seen) {
    // Thirds and ninths of a number below 18, with no division.
    int third = nth * 11 >> 5, ninth = nth * 29 >> 8;
    vec2 row = floor(point.at.yz) + vec2(nth - 3 * third - 1, third - 3 * ninth - 1);
    seen = vec3(point.at.x, point.at.yz - row);
    vec2 gap = clamp(abs(seen.yz - 0.5) - 0.5, 0.0, 1.0) * motes_row_size;
    float chord2 = 1.0 - dot(gap, gap);

    uint start = motes_tile_start(point.tile);
    vec3 middle = 0.5 * motes_cells;
    if (any(motes_at_edge(point))) MOTES_RARE_BEGIN
        // On each axis, the row may be in the tile across this particle's nearer side.
        bvec3 beyond = bvec3(nth >= 9, greaterThan(abs(row + 0.5 - middle.yz), middle.yz));
        vec3 steps = mix(vec3(0.0), sign(point.at - middle), beyond);
        start = motes_tile_start(point.tile + ivec3(steps));
        seen.x -= steps.x * motes_cells.x;
        row -= steps.yz * motes_cells.yz;
    MOTES_RARE_END

    float half_chord = motes_row_reach * chord2 * inversesqrt(max(chord2, 1e-37));
    vec2 span = clamp(seen.x + vec2(-half_chord, half_chord + 1.0), 0.0, motes_cells.x);
    uvec2 cells = start + motes_row_start(row) + uvec2(span);
    if (chord2 < 0.0) cells = uvec2(0u);
    return uvec2(motes_starts[cells.x], motes_starts[cells.y]);
}

// Charges the candidates that the walk has taken on, and ends it after its last row.
motes_Neighbour motes_walk_pay(inout motes_Walk walk, uint site, uint candidates, int rows) {
    bool fuelled = motes_spend(site, int(candidates), candidates);
    if (!fuelled) walk.motes_left = 0u;
    if (!fuelled || walk.motes_row >= rows) walk.motes_row = MOTES_NO_ROW;
    return motes_Neighbour(vec3(0.0), 0.0, 0u, motes_blank());
}

motes_Neighbour motes_walk_row(inout motes_Walk walk, uint site) {
    motes_Point point = motes_walk_point(walk);
    vec3 seen;
    uvec2 slots = motes_row_slots(point, walk.motes_row, seen);
    uint candidates = slots.y - slots.x;
    walk.motes_row++;
    walk.motes_slot = slots.x;
    walk.motes_left = candidates;
    return motes_walk_pay(walk, site, candidates, motes_walk_rows(point));
}

#define MOTES_SQUARE(v) fma((v).z, (v).z, fma((v).y, (v).y, (v).x * (v).x))

// Whether a candidate that has been read is within reach of `origin`. `precise`, so that every walk agrees.
bool motes_measure(inout motes_Neighbour n, vec3 origin, motes_Ruler ruler) {
    precise vec3 offset = n.particle.position - origin;
    precise float distance2 = MOTES_SQUARE(offset), scaled2 = distance2;
#ifdef MOTES_FLAT
    precise float tested = fma(abs(offset.z), motes_flatness, distance2);
#else
    float tested = distance2;
#endif
    if (tested >= ruler.plain2) MOTES_RARE_BEGIN
#ifdef MOTES_WRAP
        // What the subtraction lost to rounding can be much of an offset across a wide box.
        precise vec3 taken = n.particle.position - offset;
        precise vec3 lost = (n.particle.position - (offset + taken)) + (taken - origin);
#ifdef MOTES_MESA
        vec3 boxes = abs(offset * motes_boxes_per_unit);
        if (max(boxes.x, max(boxes.y, boxes.z)) > 1.5) MOTES_RARE_BEGIN
            // This fma may round its product, which for so many boxes would be too coarse.
            motes_divide(offset, 2.0 * motes_box_size, 0.5 * motes_boxes_per_unit);
        MOTES_RARE_END
#else
        offset = fma(-roundEven(offset * motes_boxes_per_unit), motes_box_size, offset);
#endif
        offset = fma(-roundEven((offset + lost) * motes_boxes_per_unit), motes_box_size, offset) + lost;
        distance2 = MOTES_SQUARE(offset);
#endif
        scaled2 = MOTES_SQUARE(offset * ruler.scale);
    MOTES_RARE_END
    n.offset = offset;
    n.distance2 = distance2;
    return scaled2 < ruler.reach2;
}

bool motes_is_neighbour(inout motes_Neighbour n) {
    bool is_near = motes_measure(n, motes_origin, motes_radius_ruler);
    return is_near && n.id != motes_id;
}

bool motes_walk_meet(uint slot, out motes_Neighbour n) {
    n.particle = motes_read_before(slot, n.id);
    return motes_is_neighbour(n);
}

// The macros expand where a behaviour may have a variable named `min`.
uint motes_min(uint a, uint b) { return min(a, b); }

// After `break` a row has candidates left, which ends the outer loop too. Working that out between
// the rows matters: with nothing there, NVIDIA's compiler makes one loop of the two, the lanes of a
// warp never meet again, and a step takes twelve times as long.
#define MOTES_WHILE_WALKING                                                                        \
    for (motes_Walk motes_walk = motes_walk_begin(); motes_walk.motes_row < MOTES_NO_ROW;          \
         motes_walk.motes_row += MOTES_NO_ROW * int(motes_min(motes_walk.motes_left, 1u)))

#define MOTES_FOR_EACH_NEIGHBOUR(site, n)                                                          \
    MOTES_WHILE_WALKING                                                                            \
        for (motes_Neighbour n = motes_walk_row(motes_walk, site); motes_walk.motes_left != 0u;    \
             motes_walk.motes_slot++, motes_walk.motes_left--)                                     \
            if (!motes_walk_meet(motes_walk.motes_slot, n)) {                                      \
            } else

#ifdef MOTES_FAST
#include "sift.glsl"
#else
#define MOTES_SIFT_EACH_NEIGHBOUR MOTES_FOR_EACH_NEIGHBOUR
#endif

#ifdef MOTES_NEAR_LOOPS
#include "near.glsl"
#endif
