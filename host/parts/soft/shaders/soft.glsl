// Puts fragments and dots into the frame that layers.glsl describes. Include render/frame.glsl first, and
// declare motes_focal and motes_focus.
#include "layers.glsl"

uniform uint motes_second_pass;
uniform uint motes_samples;   // The most pixels that one dot may write.
uniform uint motes_small_dot; // The most that one invocation is to draw.

const float MOTES_FAINTEST = 1.0 / 65536.0, MOTES_OPAQUE = 0.999; // As alphas.
// Depths that differ by no more than this, in their last bits, are one. So shapes that lie in one plane mix
// evenly, and rounding does not choose between them.
const uint MOTES_SAME_DEPTH = 512u;

// Whether a fragment could change the pixel, if its alpha is no more than `alpha`. A pass may read depths that
// are still changing, but they only come nearer, so what is turned away would have made no difference.
bool motes_may_cover(ivec2 at, float depth, float alpha) {
    if (uint(at.x) >= uint(motes_size.x) || uint(at.y - motes_band.x) >= uint(motes_band.y)) return false;
    uint pixel = motes_pixel(at), plane = motes_frame_plane(), nearness = ~floatBitsToUint(depth);
    if (motes_second_pass == 0u && alpha < MOTES_OPAQUE) return nearness > motes_frame[pixel + (MOTES_FRONT_LAYERS - 1u) * plane];
    return nearness + MOTES_SAME_DEPTH >= motes_frame[pixel + MOTES_OPAQUE_PLANE * plane];
}

// Each plane keeps the nearer of two depths, and hands the other on to the next.
void motes_note_depth(uint pixel, uint nearness, bool is_opaque) {
    uint plane = motes_frame_plane();
    if (is_opaque) atomicMax(motes_frame[pixel + MOTES_OPAQUE_PLANE * plane], nearness);
    if (nearness <= motes_frame[pixel + 2u * plane]) return;
#define MOTES_HAND_ON(layer)                                                                       \
    if (nearness != 0u) {                                                                          \
        uint old = atomicMax(motes_frame[pixel + layer * plane], nearness);                        \
        nearness = old == nearness ? 0u : min(old, nearness);                                      \
    }
    MOTES_HAND_ON(0u)
    MOTES_HAND_ON(1u)
    MOTES_HAND_ON(2u)
}

// Slices are thinnest at the target. Their borders differ from one pixel to the next, so that none shows;
// and from one depth to the next, so that the pattern of those differences does not show in thick smoke.
uint motes_slice(ivec2 at, float depth) {
    float beyond = min(depth / motes_focus - 1.0, 1e3) * 2.0 * motes_focal / float(motes_size.y);
    float place = 0.5 * float(MOTES_SLICES) * (1.0 + beyond * inversesqrt(beyond * beyond + 0.35));
    float phase = float((floatBitsToUint(depth) >> 12) * 0x9e3779b1u >> 22) / 1024.0;
    return uint(clamp(place + 0.5 * fract(dot(vec2(at), vec2(0.7548777, 0.5698403)) + phase) - 0.25, 0.0, float(MOTES_SLICES - 1u)));
}

uint motes_layer(ivec2 at, float depth) {
    uint pixel = motes_pixel(at), plane = motes_frame_plane();
    uint nearness = ~floatBitsToUint(depth), reach = nearness + MOTES_SAME_DEPTH;
    if (reach >= motes_frame[pixel + 2u * plane])
        return reach >= motes_frame[pixel] ? 0u : reach >= motes_frame[pixel + plane] ? 1u : 2u;
    if (nearness <= motes_frame[pixel + MOTES_OPAQUE_PLANE * plane] + MOTES_SAME_DEPTH) return MOTES_LAST_LAYER;
    return MOTES_FRONT_LAYERS + motes_slice(at, depth);
}

// Returns 1 if the sum overflows.
uint motes_add_to_sum(uint index, uint amount) {
    return amount != 0u && atomicAdd(motes_frame[index], amount) > ~amount ? 1u : 0u;
}

// For a fragment that motes_may_cover has passed. `samples` has a bit for each that it covers. It stands for
// `times` fragments, if it is one of a random few.
void motes_cover(ivec2 at, float depth, vec4 color, uint samples, float times) {
    if (!(color.a >= MOTES_FAINTEST) || samples == 0u) return;
    uint pixel = motes_pixel(at), plane = motes_frame_plane();
    if (motes_second_pass == 0u) {
        motes_note_depth(pixel, ~floatBitsToUint(depth), color.a >= MOTES_OPAQUE && samples == MOTES_ALL_SAMPLES);
        return;
    }
    float density = color.a >= MOTES_OPAQUE ? MOTES_DENSEST : min(-times * log(1.0 - color.a), MOTES_DENSEST);
    density *= float(bitCount(samples)) / 8.0;
    // Dithered, so that less than a step keeps its mean.
    float dither = 0.999 * motes_unit(motes_mix(motes_mix(floatBitsToUint(depth) + floatBitsToUint(density)) + uint(at.x + (at.y << 16))));
    float steps = floor(density * MOTES_SUM_STEPS + dither);
    if (steps == 0.0) return;
    uvec3 light = uvec3(clamp(color.rgb, 0.0, 16384.0) * steps + dither);
    uint layer = motes_layer(at, depth), first = pixel + motes_layer_plane(layer) * plane;
    uint overflows = motes_add_to_sum(first, light.r) | motes_add_to_sum(first + plane, light.g) << 6 |
                     motes_add_to_sum(first + 2u * plane, light.b) << 12 | motes_add_to_sum(first + 3u * plane, uint(steps)) << 18;
    if (overflows != 0u) atomicAdd(motes_frame[first + 4u * plane], overflows << 8);
    if (layer < MOTES_FRONT_LAYERS) atomicOr(motes_frame[first + 4u * plane], samples);
}

// Which of a shape's pixels to draw at try `i`. With fewer tries than pixels, it is one at random from its share.
uint motes_pixel_to_try(uint i, uint tries, uint pixels, uint key) {
    if (tries == pixels) return i;
    return min(uint((float(i) + motes_unit(motes_mix(key + i))) * float(pixels) / float(tries)), pixels - 1u);
}

// Draws every `stride`th of a dot's pixels, or of `most` of them if it has more.
void motes_soft_part(motes_Dot spot, uint most, uint first, uint stride) {
    ivec4 bounds = motes_bounds(spot, true);
    if (motes_in_band(bounds).w == 0) return;
    uint pixels = uint(bounds.z * bounds.w), tries = min(pixels, most);
    float area = 1.0471976 * spot.thickness * spot.thickness; // Of a dot whose middle has an alpha of one.
    for (uint i = first; i < tries; i += stride) {
        uint index = motes_pixel_to_try(i, tries, pixels, spot.key);
        ivec2 at = bounds.xy + ivec2(index % uint(bounds.z), index / uint(bounds.z));
        float alpha = spot.alpha * min(area * motes_dot_share(spot, at), 1.0);
        if (alpha > 0.0 && motes_may_cover(at, spot.depth, alpha))
            motes_cover(at, spot.depth, vec4(spot.color, alpha), MOTES_ALL_SAMPLES, float(pixels) / float(tries));
    }
}

void motes_soft(motes_Dot spot) {
    ivec2 size = motes_bounds(spot, true).zw;
    if (min(uint(size.x * size.y), motes_samples) <= motes_small_dot || !motes_defer(spot, size))
        motes_soft_part(spot, motes_samples, 0u, 1u);
}

void motes_raster_begin() {}
void motes_raster_end() {}
