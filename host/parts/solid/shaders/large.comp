// Draws the spheres that were too large for one invocation, each with a whole work group.
layout(local_size_x = 256) in;

#include <behaviour/common.glsl>
#include <render/dot.glsl>
#include <render/frame.glsl>
#include "solid.glsl"

// Spheres that would cover the screen more often than this are shrunk, to keep the frame rate.
const float MOST_LAYERS = 200.0;

void main() {
    float largest = 1e9;
    if (float(motes_large_area) > 1024.0 * MOST_LAYERS)
        largest = 0.5 * sqrt(MOST_LAYERS * float(motes_size.x * motes_size.y) / float(motes_large_count));
    // Which ones found no room is chance, so all are then drawn as those were.
    if (motes_large_count > motes_large_capacity) largest = 0.0;

    for (uint i = gl_WorkGroupID.x; i < min(motes_large_count, motes_large_capacity); i += gl_NumWorkGroups.x) {
        motes_Dot spot = motes_large[i];
        spot.radius = min(spot.radius, max(largest, motes_small_radius));
        motes_solid_part(spot, gl_LocalInvocationIndex, gl_WorkGroupSize.x);
    }
}
