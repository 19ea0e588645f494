// One round of melting spheres into a skin: a blur of depth and colour along one direction. Samples
// come in opposite pairs, so that slopes stay flat and nothing spreads across an outline.
#include <solid/view.glsl>
#include "radius.glsl"

layout(binding = 0, rgba16f) uniform restrict writeonly image2D new_colors;
layout(binding = 1, r32f) uniform restrict writeonly image2D new_depths;

uniform vec2 reach; // The direction, and how far to look in radii of a sphere.
uniform uint fills; // It also closes the gaps between spheres.
uniform float bleed; // How much it blurs colour, which needs less than depth does.

const int PAIRS = 6;

// A gap has two sides, both nearer than it, at about one depth and a few radii apart.
void fill(ivec2 at, float radius, inout float depth, inout vec4 color) {
    vec2 stride = normalize(reach) * 1.4 * radius * focal / (min(depth, focus) * float(PAIRS));
    vec2 sides = vec2(NOTHING);
    ivec2 away = ivec2(0);
    for (int i = 1; i <= PAIRS; i++) {
        ivec2 offset = ivec2(round(float(i) * stride));
        vec2 found = vec2(depth_at(at + offset), depth_at(at - offset));
        bvec2 first = bvec2(sides.x == NOTHING && found.x < depth - 3.0 * radius, sides.y == NOTHING && found.y < depth - 3.0 * radius);
        sides = mix(sides, found, first);
        away += ivec2(first) * i;
    }
    if (sides.x == NOTHING || abs(sides.x - sides.y) > 3.0 * radius) return;
    float share = float(away.x) / float(away.x + away.y);
    if (length(stride) * float(away.x + away.y) * sides.x > 1.4 * radius * focal) return;
    depth = mix(sides.x, sides.y, share);
    color = mix(color_at(at + ivec2(round(float(away.x) * stride))), color_at(at - ivec2(round(float(away.y) * stride))), share);
    color /= color.a;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    float depth = depth_at(at), radius = typical_radius();
    vec4 color = color_at(at);
    // A loop, since llvmpipe would do the work of an `if` even when it is false.
    for (bool due = fills != 0u; due; due = false) fill(at, radius, depth, color);

    vec2 stride = reach * radius * focal / (depth * float(PAIRS));
    stride *= clamp(length(stride), 0.5, 0.02 * float(size.y) + 1.0) / max(length(stride), 1e-9);
    float shift = 0.0, total = 1.0, coverage = color.a;
    for (int i = 1; i <= (depth < NOTHING ? PAIRS : 0); i++) {
        ivec2 offset = ivec2(round(float(i) * stride));
        vec2 rise = vec2(depth_at(at + offset), depth_at(at - offset)) - depth;
        float along = float(i) / float(PAIRS), bend = 0.5 * (rise.x + rise.y);
        float limit = radius * (2.5 + 0.5 * along * length(reach));
        float weight = 2.0 * exp(-2.5 * along * along) * (1.0 - smoothstep(0.6 * limit, limit, abs(bend)));
        shift += weight * bend;
        total += weight;
        color += 0.5 * bleed * weight * (color_at(at + offset) + color_at(at - offset));
    }
    imageStore(new_depths, at, vec4(depth + shift / total));
    imageStore(new_colors, at, vec4(color.rgb / max(color.a, 1e-6), 1.0) * coverage);
}
