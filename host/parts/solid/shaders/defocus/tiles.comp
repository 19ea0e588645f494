// The widest blur in each tile of 16 by 16 pixels.
#include "blur.glsl"

layout(binding = 0, r32f) uniform restrict writeonly image2D tiles;

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(16 * tile, size))) return;
    float radius = 0.0;
    for (int i = 0; i < 256; i++) {
        float depth = depth_at(16 * tile + ivec2(i & 15, i >> 4));
        if (depth < NOTHING) radius = max(radius, blur_radius(depth));
    }
    imageStore(tiles, tile, vec4(radius));
}
