// Ends a kernel that starts with head.glsl. MOTES_DRAW_DOT is the style's function.
layout(std430) restrict readonly buffer motes_Dots { motes_Dot dots[]; };

uniform uint count, motes_rounds;

void main() {
    motes_raster_begin();
    uint index = motes_group() * motes_rounds * MOTES_GROUP_SIZE + gl_LocalInvocationIndex;
    for (uint turn = 0u; turn < motes_rounds; turn++, index += MOTES_GROUP_SIZE) {
        motes_Dot spot = dots[min(index, count - 1u)];
        if (index < count && spot.radius > 0.0) MOTES_DRAW_DOT(spot);
    }
    motes_raster_end();
}
