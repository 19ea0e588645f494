// for_each_neighbour. The cells of a row lie side by side in the sorted copy, so the candidates are
// nine runs of slots, each trimmed to what the sphere can touch. This file has the plain walk, which
// tries every candidate. sift.glsl has a quicker one that meets the same neighbours in the same order.
// Both avoid early returns, step() and loop tests with effects, which NVIDIA's compiler makes long.
#include "../neighbours/cells.glsl"

layout(std430) restrict readonly buffer motes_Starts { uint motes_starts[]; };

uniform float motes_radius2;
uniform float motes_reach;      // The radius, and enough more to cover rounding.
uniform float motes_unwrapped2; // No pair at less than this squared distance is nearer across the wrap.

vec3 motes_origin = vec3(0.0); // This particle's position before the pass.

// Rows count from 0 to 8, and then from 9 to 17 if the sphere crosses the wrap in x.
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

// This particle among the cells, with y and z in cells. It is worked out afresh for each use, since
// keeping it would take registers from the behaviour; naming `walk` stops the compiler from doing so.
vec3 motes_walk_point(motes_Walk walk) {
    vec3 point = motes_search_point(motes_origin + uintBitsToFloat(walk.resume & motes_zero));
    point.yz = min(point.yz * motes_cells_per_unit.yz, motes_cells.yz * 0.9999999);
    return point;
}

int motes_walk_rows(vec3 point) {
#ifdef MOTES_WRAP
    return motes_periodic.x * motes_reach > min(point.x, motes_extent.x - point.x) ? 18 : 9;
#else
    return 9;
#endif
}

// The first slot of a row's candidates, and the one after the last. `seen` is this particle as that
// row sees it: across the wrap if need be, and from the row's own corner in y and z.
uvec2 motes_row_slots(vec3 point, vec2 home, int nth, out vec3 seen) {
    // Thirds and ninths of a number below 18, with no division.
    int third = nth * 11 >> 5, ninth = nth * 29 >> 8;
    vec2 row = home + vec2(nth - 3 * third - 1, third - 3 * ninth - 1);
    seen = vec3(point.x, point.yz - row);
    vec2 gap = clamp(abs(seen.yz - 0.5) - 0.5, 0.0, 1.0) * motes_cell_size.yz;
    float chord2 = motes_reach * motes_reach - dot(gap, gap);
#ifdef MOTES_WRAP
    vec2 turns = clamp(-row, 0.0, 1.0) - clamp(row + 1.0 - motes_cells.yz, 0.0, 1.0);
    seen.x = fma(float(point.x < motes_reach ? ninth : -ninth), motes_extent.x, point.x);
    row = fma(turns * motes_periodic.yz, motes_cells.yz, row);
#endif
    float half_chord = chord2 * inversesqrt(max(chord2, 1e-37));
    vec2 span = fma(seen.x + vec2(-half_chord, half_chord), motes_cells_per_unit.xx, vec2(0.0, 1.0));
    uvec2 cells = uint(fma(row.y, motes_cells.y, row.x)) * motes_row_cells + uvec2(clamp(span, 0.0, motes_cells.x));
    if (chord2 < 0.0 || min(row.x, row.y) < 0.0 || row.x >= motes_cells.y || row.y >= motes_cells.z) cells = uvec2(0u);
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
    vec3 point = motes_walk_point(walk), seen;
    uvec2 slots = motes_row_slots(point, floor(point.yz), walk.motes_row, seen);
    uint candidates = slots.y - slots.x;
    walk.motes_row++;
    walk.motes_slot = slots.x;
    walk.motes_left = candidates;
    return motes_walk_pay(walk, site, candidates, motes_walk_rows(point));
}

// Whether a candidate that has been read is a neighbour. `precise`, so that every walk agrees.
bool motes_measure(inout motes_Neighbour n) {
    precise vec3 offset = n.particle.position - motes_origin;
    precise float distance2 = fma(offset.z, offset.z, fma(offset.y, offset.y, offset.x * offset.x));
#ifdef MOTES_WRAP
    if (distance2 >= motes_unwrapped2) {
        // This loop runs once. It makes the compiler branch round what few pairs need. But llvmpipe
        // would count it, for every candidate, against its limit on iterations.
        uint rounds = 0u;
        do {
            precise vec3 origin = fma(roundEven(offset * motes_boxes_per_unit), motes_box_size, motes_origin);
            offset = n.particle.position - origin;
            distance2 = fma(offset.z, offset.z, fma(offset.y, offset.y, offset.x * offset.x));
#ifdef MOTES_SOFTWARE
        } while (false);
#else
        } while (rounds++ < motes_zero);
#endif
    }
#endif
    n.offset = offset;
    n.distance2 = distance2;
    return distance2 < motes_radius2 && n.id != motes_id;
}

bool motes_walk_meet(uint slot, out motes_Neighbour n) {
    n.particle = motes_read_before(slot, n.id);
    return motes_measure(n);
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
