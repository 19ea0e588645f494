// Draws the glowing dots that were too large for one invocation, each with a whole work group.
layout(local_size_x = 256) in;

#include <behaviour/common.glsl>
#include <render/dot.glsl>
#include <render/frame.glsl>
#include "glow.glsl"

void main() {
    for (uint i = gl_WorkGroupID.x; i < min(motes_large_count, motes_large_capacity); i += gl_NumWorkGroups.x) {
        motes_Dot spot = motes_large[i]; // NVIDIA refuses to pass a struct straight from a restrict buffer.
        motes_glow_part(spot, motes_samples, gl_LocalInvocationIndex, gl_WorkGroupSize.x);
    }
}
