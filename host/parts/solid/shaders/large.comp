// Draws the spheres that were too large for one invocation, each with a whole work group or with several.
layout(local_size_x = 256) in;

#include <behaviour/common.glsl>
#include <render/dot.glsl>
#include <render/frame.glsl>
#include "solid.glsl"

// Spheres that would cover the screen more often than this are shrunk, to keep the frame rate.
const float MOST_LAYERS = 200.0;
// A sphere with a greater radius, in pixels, is shared among the groups of so many spheres.
const float HUGE = 96.0;
const uint SHARES = 32u;

shared uint huge_ones; // A bit for the group's own sphere, and for each of those after it.

void main() {
    float largest = 1e9;
    if (float(motes_large_area) > 1024.0 * MOST_LAYERS)
        largest = 0.5 * sqrt(MOST_LAYERS * float(motes_size.x * motes_size.y) / float(motes_large_count));
    // Which ones found no room is chance, so all are then drawn as those were.
    if (motes_large_count > motes_large_capacity) largest = 0.0;
    largest = max(largest, motes_small_radius);

    uint count = min(motes_large_count, motes_large_capacity), lane = gl_LocalInvocationIndex;
    for (uint i = gl_WorkGroupID.x; i < count; i += gl_NumWorkGroups.x) {
        if (lane == 0u) huge_ones = 0u;
        barrier();
        if (lane < SHARES && min(motes_large[(i + lane) % count].radius, largest) > HUGE) atomicOr(huge_ones, 1u << lane);
        barrier();
        uint huge = huge_ones;
        barrier();
        for (uint left = huge | 1u; left != 0u; left &= left - 1u) {
            uint share = uint(findLSB(left)), shares = (huge >> share & 1u) != 0u ? SHARES : 1u;
            motes_Dot spot = motes_large[(i + share) % count];
            spot.radius = min(spot.radius, largest);
            motes_solid_part(spot, share * gl_WorkGroupSize.x + lane, shares * gl_WorkGroupSize.x);
        }
    }
}
