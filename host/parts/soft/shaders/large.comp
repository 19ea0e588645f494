// Draws the soft dots that were too large for one invocation, each with a whole work group.
layout(local_size_x = 256) in;

uniform float motes_focal, motes_focus;

#include <behaviour/common.glsl>
#include <render/dot.glsl>
#include <render/frame.glsl>
#include "soft.glsl"

void main() {
    for (uint i = gl_WorkGroupID.x; i < min(motes_large_count, motes_large_capacity); i += gl_NumWorkGroups.x) {
        motes_Dot spot = motes_large[i]; // NVIDIA refuses to pass a struct straight from a restrict buffer.
        motes_soft_part(spot, motes_samples, gl_LocalInvocationIndex, gl_WorkGroupSize.x);
    }
}
