// How much of the light reaches each pixel of a solid picture. Each pixel of a 4 by 4 block takes
// its own few samples, and ../reaching.glsl averages them.
#include <solid/view.glsl>
#include <solid/reaching.glsl>

uniform sampler2D sun_depths;
layout(binding = 0, r32f) uniform restrict writeonly image2D lit;

uniform float occlusion, shadow;
uniform mat4 sun;
uniform float sun_width; // Of its view, in world units.

// How much of the sky is hidden by nearer things round about. Opposite samples are taken in pairs,
// so that a flat slope hides nothing.
float hidden_sky(ivec2 at, float depth, vec2 jitter) {
    const int PAIRS = 8;
    float hidden = 0.0;
    for (int i = 0; i < PAIRS; i++) {
        float along = (float(i) + jitter.y) / float(PAIRS), reach = 1.5 + 0.07 * float(size.y) * along * along;
        ivec2 offset = ivec2(round(reach * heading(6.2831853 * jitter.x + GOLDEN_ANGLE * float(i))));
        vec2 rise = (depth - vec2(depth_at(at + offset), depth_at(at - offset))) / (reach * depth / focal);
        // What is far in front is another thing, not the side of a crease.
        rise = clamp(rise, -2.0, 2.0) / (1.0 + 0.05 * max(rise, 0.0));
        hidden += clamp(0.5 * (rise.x + rise.y), 0.0, 1.0);
    }
    return hidden / float(PAIRS);
}

// The sun is a disc, so a sample to one side counts by how steeply it rises. That also dims a slope
// that faces away, which shows the form of a heap whose grains are all lit alike.
float hidden_sun(vec3 place, vec2 jitter) {
    const int TAPS = 8;
    vec3 seen = seen_from(sun, place);
    float texel = 1.0 / float(textureSize(sun_depths, 0).x), hidden = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float reach = 0.012 * sqrt((float(i) + jitter.y) / float(TAPS));
        vec2 uv = seen.xy + reach * heading(6.2831853 * jitter.x + GOLDEN_ANGLE * float(i));
        hidden += smoothstep(0.2, 2.2, (seen.z - side_depth(sun_depths, uv)) / (sun_width * (reach + texel)));
    }
    vec2 margin = min(seen.xy, 1.0 - seen.xy);
    return hidden / float(TAPS) * smoothstep(0.0, 0.05, min(margin.x, margin.y));
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    float depth = depth_at(at);
    vec2 light = vec2(1.0);
    int cell = (at.x & 3) + 4 * (at.y & 3);
    vec2 jitter = (vec2(cell, cell * 7 & 15) + 0.5) / 16.0;
    // These are loops because llvmpipe can skip a loop where nothing is, but never an `if`.
    for (bool due = depth < NOTHING && occlusion > 0.0; due; due = false)
        light.x = exp(-2.2 * occlusion * hidden_sky(at, depth, jitter));
    for (bool due = depth < NOTHING && shadow > 0.0; due; due = false)
        light.y = 1.0 - shadow * smoothstep(0.1, 0.75, hidden_sun(place_of(at, depth), jitter));
    imageStore(lit, at, vec4(motes_pack_reaching(light)));
}
