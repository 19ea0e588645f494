// The first pass of soft/layers.glsl, by tiles.
#include "draw.glsl"

// As the frame holds depths: the three nearest, and the opaque one.
uvec3 nearest;
uint opaque;

// A sprite behind the third depth still matters if it may be the opaque one.
void note_farthest(uint third, uint cover) {
    farthest = max(farthest, may_be_opaque ? cover : max(third, cover));
    last_bin = last_bin_before(farthest);
}

void begin_pixel(uint pixel) {
    nearest = uvec3(0u);
    opaque = farthest = 0u;
    note_farthest(motes_frame[pixel + 2u * motes_frame_plane()], motes_frame[pixel + MOTES_OPAQUE_PLANE * motes_frame_plane()]);
}

void add_fragment(uint pixel, ivec2 at, Fragment fragment) {
    uint nearness = ~floatBitsToUint(fragment.depth);
    if (fragment.color.a >= MOTES_OPAQUE) opaque = max(opaque, nearness);
    if (all(notEqual(nearest, uvec3(nearness)))) nearest = max(nearest, min(uvec3(nearness), uvec3(~0u, nearest.xy)));
    note_farthest(nearest.z, opaque);
}

void end_pixel(uint pixel) {
    for (int i = 0; i < 3; i++) motes_note_depth(pixel, nearest[i], false);
    if (opaque != 0u) atomicMax(motes_frame[pixel + MOTES_OPAQUE_PLANE * motes_frame_plane()], opaque);
}
