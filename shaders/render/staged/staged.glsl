// Draws the dots that a behaviour's program has left in a buffer: see host/render/dots.h.
#define MOTES_GROUP_SIZE 256u
layout(local_size_x = 256) in;

#include <behaviour/common.glsl>
#include <render/raster.glsl>

layout(std430) restrict readonly buffer motes_Dots { motes_Dot dots[]; };

uniform uint count, motes_rounds;

void main() {
    motes_raster_begin();
    uint index = motes_group() * motes_rounds * MOTES_GROUP_SIZE + gl_LocalInvocationIndex;
    for (uint turn = 0u; turn < motes_rounds; turn++, index += MOTES_GROUP_SIZE) {
        motes_Dot spot = dots[min(index, count - 1u)];
        if (index < count && spot.radius > 0.0) DRAW(spot);
    }
    motes_raster_end();
}
