// Additive light, counted in whole steps of a size that the host chooses. Include frame.glsl
// first. The frame has a plane with each pixel's low bits of red, green and blue, 11, 11 and 10; and
// three planes that count how often each has overflowed.

#include <render/covers.glsl>

uniform float motes_gain;   // Steps for a white particle.
uniform float motes_peak;   // The most that one may put in each pixel that it covers.
uniform uint motes_samples; // The most pixels that one may write.

// One 32-bit atomic does for all three channels. It returns the old value, from which each carry
// into the next channel is known exactly, and counted. render/collect.comp takes them out again.
void motes_add_to_frame(uint pixel, uvec3 steps) {
    steps.g += steps.r >> 11;
    steps.b += steps.g >> 11;
    uvec3 carries = steps >> uvec3(11u, 11u, 10u);
    uvec3 low = steps & uvec3(2047u, 2047u, 1023u);
    uint old = atomicAdd(motes_frame[pixel], low.r | low.g << 11 | low.b << 22);
    uint red = ((old & 2047u) + low.r) >> 11;
    uint green = ((old >> 11 & 2047u) + low.g + red) >> 11;
    carries += uvec3(red, green, ((old >> 22) + low.b + green) >> 10);
    if (carries == uvec3(0u)) return;
    uint plane = motes_frame_plane();
    if (carries.r != 0u) atomicAdd(motes_frame[pixel + plane], carries.r);
    if (carries.g != 0u) atomicAdd(motes_frame[pixel + 2u * plane], carries.g);
    if (carries.b != 0u) atomicAdd(motes_frame[pixel + 3u * plane], carries.b);
}

#ifdef MOTES_MERGE
// Atomics on one address queue up, so a work group keeps its own sums for the first pixel that it
// meets at each place of a 32 by 32 tile. A crowded pixel is likely to be met early.
const uint MOTES_TILE = 1024u, MOTES_UNCLAIMED = ~0u;
shared uint motes_claims[MOTES_TILE];
shared uint motes_sums[3u * MOTES_TILE];

void motes_raster_begin() {
    for (uint i = gl_LocalInvocationIndex; i < MOTES_TILE; i += MOTES_GROUP_SIZE) {
        motes_claims[i] = MOTES_UNCLAIMED;
        motes_sums[i] = motes_sums[i + MOTES_TILE] = motes_sums[i + 2u * MOTES_TILE] = 0u;
    }
    barrier();
}

void motes_raster_end() {
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < MOTES_TILE; i += MOTES_GROUP_SIZE) {
        uvec3 sum = uvec3(motes_sums[i], motes_sums[i + MOTES_TILE], motes_sums[i + 2u * MOTES_TILE]);
        if (sum != uvec3(0u)) motes_add_to_frame(motes_claims[i], sum);
    }
}
#else
void motes_raster_begin() {}
void motes_raster_end() {}
#endif

float motes_light_depth = 0.0; // Of the light that is being added, for other layers to hide.

void motes_add_light(ivec2 at, vec3 light, uint key) {
    if (motes_cover_count != 0u) light *= motes_uncovered(clamp(at, ivec2(0), motes_size - 1), motes_light_depth, ~0u);
    // Dithered, so that light of less than a step keeps its mean.
    uvec3 steps = uvec3(min(light, 1e9) + motes_unit(key * 0x9e3779b1u));
    if (steps == uvec3(0u) || uint(at.x) >= uint(motes_size.x) || uint(at.y - motes_band.x) >= uint(motes_band.y)) return;
    uint pixel = motes_pixel(at);
#ifdef MOTES_MERGE
    uint place = uint((at.y & 31) << 5 | (at.x & 31)), claim = motes_claims[place];
    if (claim == MOTES_UNCLAIMED) claim = atomicCompSwap(motes_claims[place], MOTES_UNCLAIMED, pixel);
    if ((claim == pixel || claim == MOTES_UNCLAIMED) && (steps.r | steps.g | steps.b) < 4096u) {
        atomicAdd(motes_sums[place], steps.r);
        atomicAdd(motes_sums[place + MOTES_TILE], steps.g);
        atomicAdd(motes_sums[place + 2u * MOTES_TILE], steps.b);
        return;
    }
#endif
    motes_add_to_frame(pixel, steps);
}

// A random pixel of the dot, more likely near its middle.
ivec2 motes_glow_sample(motes_Dot spot, uint key) {
    float angle = float(key & 1023u) * (6.2831853 / 1024.0), u = float(key >> 10 & 1023u) / 1024.0;
    float away = spot.thickness * u * (1.0 - 0.15 * u) + (spot.radius - spot.thickness) * sqrt(u);
    return ivec2(floor(spot.centre + away * vec2(cos(angle), sin(angle))));
}

// Draws every `stride`th of a dot's pixels, or of its samples if it has too many pixels.
void motes_glow_part(motes_Dot spot, uint samples, uint first, uint stride) {
    motes_light_depth = spot.depth;
    ivec4 bounds = motes_bounds(spot, true);
    if (motes_in_band(bounds).w == 0) return;
    uint pixels = uint(bounds.z * bounds.w);
    ivec2 next = bounds.xy + motes_pixels_on(bounds, first), leap = motes_pixels_on(bounds, stride);
    for (uint i = first; i < min(pixels, samples); i += stride, next += leap) {
        uint key = motes_mix(spot.key + i);
        bool exact = pixels <= samples;
        next = motes_within(bounds, next);
        ivec2 at = exact ? next : motes_glow_sample(spot, key);
        motes_add_light(at, spot.color * (exact ? motes_dot_share(spot, at) : 1.0 / float(samples)), key);
    }
}

float motes_dot_gain(motes_Dot spot) {
    return min(motes_gain, motes_peak * spot.thickness * spot.thickness);
}

void motes_glow(motes_Dot spot) {
    spot.color *= motes_dot_gain(spot);
    if (motes_samples == 1u) {
        motes_light_depth = spot.depth;
        motes_add_light(motes_glow_sample(spot, spot.key), spot.color, spot.key);
        return;
    }
    ivec2 size = motes_bounds(spot, true).zw;
    if (min(uint(size.x * size.y), motes_samples) <= 100u || !motes_defer(spot, size))
        motes_glow_part(spot, motes_samples, 0u, 1u);
}
