// Depth of field for a solid picture. Each pixel's light is spread evenly over a disc, so none is
// made or lost. A nearer thing spreads over a farther one, but never the other way round.
#include "blur.glsl"

uniform sampler2D tiles;
layout(binding = 0, rgba16f) uniform restrict writeonly image2D result;

// The radius from within which something may spread to this pixel.
float search_radius(ivec2 at) {
    int rings = int(ceil(widest / 16.0)), side = 2 * rings + 1;
    float radius = 0.0;
    for (int i = 0; i < side * side; i++) {
        ivec2 offset = ivec2(i % side, i / side) - rings;
        float found = texelFetch(tiles, clamp(at / 16 + offset, ivec2(0), (size - 1) / 16), 0).r;
        if (found >= 16.0 * length(vec2(max(abs(offset) - 1, 0)))) radius = max(radius, found);
    }
    return radius;
}

int samples_for(float radius) {
    return radius < 0.6 ? 0 : int(clamp(3.1416 * radius * radius, 12.0, 256.0));
}

// Samples lie evenly over a disc, along a spiral. Returns the distance.
float sample_at(ivec2 at, int i, int count, float radius, out ivec2 other) {
    float away = radius * sqrt((float(i) + dither(at.yx)) / float(count));
    other = at + ivec2(round(away * heading(6.2831853 * dither(at) + GOLDEN_ANGLE * float(i))));
    return away;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), other;
    float depth = depth_at(at), own = depth < NOTHING ? blur_radius(depth) : 0.0;
    // What is nearer than this is another thing in front, and not this pixel's own surface.
    float front = depth < NOTHING ? depth * (1.0 - (2.0 * own + 4.0) / focal) : NOTHING;

    vec4 behind = 1e-3 * color_at(at), over = vec4(0.0);
    float total = 1e-3, radius = search_radius(at);
    for (int i = 0, count = samples_for(own); i < count; i++) {
        sample_at(at, i, count, own, other);
        if (depth_at(other) < front) continue;
        behind += color_at(other);
        total++;
    }
    for (int i = 0, count = samples_for(radius); i < count; i++) {
        float away = sample_at(at, i, count, radius, other), found = depth_at(other), its = blur_radius(found);
        if (found < front && away <= its) over += color_at(other) * radius * radius / (its * its * float(count));
    }
    over /= max(over.a, 1.0);
    imageStore(result, at, over + (1.0 - over.a) * behind / total);
}
