// Finds the radius of the spheres from how the depth curves, at a sample of the pixels.
#include <solid/view.glsl>
#include "radius.glsl"

uniform uint spacing;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy * spacing);
    float depth = depth_at(at);
    if (any(greaterThanEqual(at, size)) || depth == NOTHING) return;
    float pixel = depth / focal;
    vec2 before = (vec2(depth_at(at - ivec2(1, 0)), depth_at(at - ivec2(0, 1))) - depth) / pixel;
    vec2 after = (vec2(depth_at(at + ivec2(1, 0)), depth_at(at + ivec2(0, 1))) - depth) / pixel;
    vec2 bend = before + after, slope = 0.5 * (after - before);
    if (!(min(bend.x, bend.y) > 0.002 && max(bend.x, bend.y) < 2.0 && dot(slope, slope) < 2.0)) return;
    // Only a sphere has the same radius both ways.
    vec2 radius = (1.0 + slope * slope) * sqrt(1.0 + dot(slope, slope)) / bend;
    if (abs(radius.x - radius.y) > 0.2 * radius.x) return;
    atomicAdd(log_sum, int(round(16.0 * log2(radius.x * pixel / focus))));
    atomicAdd(measured, 1u);
}
