// The first pass of soft/layers.glsl, by tiles.
#include "draw.glsl"

// As the frame holds depths: the three nearest, and the opaque one.
uvec3 nearest;
uint opaque;
uvec2 earlier; // The third and the opaque one, from what was drawn before this chunk.

void begin_pixel(uint pixel) {
    nearest = uvec3(0u);
    opaque = 0u;
    earlier = uvec2(motes_frame[pixel + 2u * motes_frame_plane()], motes_frame[pixel + MOTES_OPAQUE_PLANE * motes_frame_plane()]);
}

void add_fragment(uint pixel, ivec2 at, float depth, vec4 color) {
    uint nearness = ~floatBitsToUint(depth);
    if (color.a >= MOTES_OPAQUE) opaque = max(opaque, nearness);
    if (all(notEqual(nearest, uvec3(nearness)))) nearest = max(nearest, min(uvec3(nearness), uvec3(~0u, nearest.xy)));
}

void end_pixel(uint pixel) {
    for (int i = 0; i < 3; i++) motes_note_depth(pixel, nearest[i], false);
    if (opaque != 0u) atomicMax(motes_frame[pixel + MOTES_OPAQUE_PLANE * motes_frame_plane()], opaque);
}

uvec3 horizon() {
    return uvec3(max(uvec2(nearest.z, opaque), earlier), 0u);
}

bool is_behind(uvec3 horizon, float depth, float alpha) {
    return ~floatBitsToUint(depth) < max(horizon.y, alpha >= MOTES_OPAQUE ? 0u : horizon.x);
}
