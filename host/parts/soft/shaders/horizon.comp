// Finds what horizon.glsl describes. A work group takes a tile.
layout(local_size_x = 16, local_size_y = 16) in;

uniform float motes_focal, motes_focus;

#include <behaviour/common.glsl>
#include <render/dot.glsl>
#include <render/frame.glsl>
#include "soft.glsl"
#include "horizon.glsl"

shared uint least_third, least_opaque, most_slices;

// How many slices, from the front, are not behind opaque ones.
uint open_slices(uint pixel) {
    uint slices = 1u, steps = 0u;
    for (uint layer = MOTES_FRONT_LAYERS; layer < MOTES_LAST_LAYER - 1u; layer++) {
        steps += min(motes_frame[pixel + (motes_layer_plane(layer) + 3u) * motes_frame_plane()], MOTES_OPAQUE_STEPS);
        slices += uint(steps < MOTES_OPAQUE_STEPS);
    }
    return slices;
}

void main() {
    ivec2 at = min(ivec2(gl_GlobalInvocationID.xy), ivec2(motes_size.x, motes_band.y) - 1);
    uint pixel = uint(at.y * motes_size.x + at.x), plane = motes_frame_plane();
    uint third = motes_frame[pixel + 2u * plane], opaque = motes_frame[pixel + MOTES_OPAQUE_PLANE * plane];
    uint slices = motes_second_pass != 0u ? open_slices(pixel) : MOTES_SLICES;
    if (gl_LocalInvocationIndex == 0u) {
        least_third = least_opaque = ~0u;
        most_slices = 0u;
    }
    barrier();
    if (third < least_third) atomicMin(least_third, third);
    if (opaque < least_opaque) atomicMin(least_opaque, opaque);
    if (slices > most_slices) atomicMax(most_slices, slices);
    barrier();
    if (gl_LocalInvocationIndex == 0u) horizon[horizon_tile(at)] = uvec4(least_third, least_opaque, most_slices, 0u);
}
