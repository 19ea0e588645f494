// After the first pass, finds the greatest depth in each tile of the band. Most spheres are behind that, and the second
// pass need not look at their pixels.
layout(local_size_x = 16, local_size_y = 16) in;

#include <behaviour/common.glsl>
#include <render/dot.glsl>
#include <render/frame.glsl>
#include "solid.glsl"

layout(binding = 0, r32f) uniform restrict writeonly image2D result;

shared uint least[16 / MOTES_TILE_SIDE][16 / MOTES_TILE_SIDE]; // Of the inverted depths.

void main() {
    ivec2 at = min(ivec2(gl_GlobalInvocationID.xy), ivec2(motes_size.x, motes_band.y) - 1);
    ivec2 tile = ivec2(gl_LocalInvocationID.xy) / MOTES_TILE_SIDE;
    bool is_corner = ivec2(gl_LocalInvocationID.xy) == tile * MOTES_TILE_SIDE;
    uint pixel = uint(at.y * motes_size.x + at.x);
    uvec4 known = motes_smooth_edges != 0u ? motes_known_samples(pixel) : uvec4(motes_frame[pixel]);
    if (is_corner) least[tile.y][tile.x] = ~0u;
    barrier();
    atomicMin(least[tile.y][tile.x], min(min(known.x, known.y), min(known.z, known.w)));
    barrier();
    uint bits = min(~least[tile.y][tile.x], floatBitsToUint(3e38));
    if (is_corner) imageStore(result, ivec2(gl_GlobalInvocationID.xy) / MOTES_TILE_SIDE, vec4(uintBitsToFloat(bits)));
}
