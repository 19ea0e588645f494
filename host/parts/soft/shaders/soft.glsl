// Puts fragments and dots into the frame that layers.glsl describes. Include render/frame.glsl first, and
// declare motes_focal and motes_focus.
#include "layers.glsl"

#ifndef motes_second_pass
uniform uint motes_second_pass;
#endif
uniform uint motes_samples;   // The most pixels that one dot may write.
uniform uint motes_small_dot; // The most that one invocation is to draw.

const float MOTES_FAINTEST = 1.0 / 65536.0, MOTES_OPAQUE = 0.999; // As alphas.
// Depths that differ by no more than this, in their last bits, are one. So shapes that lie in one plane mix
// evenly, and rounding does not choose between them.
const uint MOTES_SAME_DEPTH = 512u;

// What each fragment runs has no early return, and asks for all its words at once. NVIDIA's compiler makes a branch
// of each return, and waits there for whatever has been asked for.

// Each plane keeps the nearer of two depths, and hands the other on to the next.
void motes_note_depth(uint pixel, uint nearness, bool is_opaque) {
    uint plane = motes_frame_plane();
    if (is_opaque) atomicMax(motes_frame[pixel + MOTES_OPAQUE_PLANE * plane], nearness);
    nearness *= uint(nearness > motes_frame[pixel + 2u * plane]);
#define MOTES_HAND_ON(layer)                                                                       \
    if (nearness != 0u) {                                                                          \
        uint old = atomicMax(motes_frame[pixel + layer * plane], nearness);                        \
        nearness = min(old, nearness) * uint(old != nearness);                                     \
    }
    MOTES_HAND_ON(0u)
    MOTES_HAND_ON(1u)
    MOTES_HAND_ON(2u)
}

// A depth, counted in slices from the middle of the first. They are thinnest at the target.
float motes_place_among_slices(float depth) {
    float beyond = min(depth / motes_focus - 1.0, 1e3) * 2.0 * motes_focal / float(motes_size.y);
    return 0.5 * float(MOTES_SLICES) * (1.0 + beyond * inversesqrt(beyond * beyond + 0.35)) - 0.5;
}

// Near a border the answer has a fraction, which is the share of a fragment that goes to the next slice. So no
// border shows, and nothing jumps as it crosses one.
float motes_slice(float depth) {
    float place = motes_place_among_slices(depth);
    return clamp(floor(place) + clamp(3.0 * fract(place) - 1.0, 0.0, 1.0), 0.0, float(MOTES_SLICES - 1u));
}

// The layer of a fragment, given its pixel's third depth and opaque one, as the frame holds them.
float motes_layer_at(uint pixel, float depth, float slice, uint third, uint opaque) {
    uint nearness = ~floatBitsToUint(depth), reach = nearness + MOTES_SAME_DEPTH;
    float layer = max(float(MOTES_FRONT_LAYERS) + slice, float(MOTES_LAST_LAYER * uint(nearness <= opaque + MOTES_SAME_DEPTH)));
    if (reach >= third) layer = float(reach < motes_frame[pixel]) + float(reach < motes_frame[pixel + motes_frame_plane()]);
    return layer;
}

// Whether the slices in front of a layer are opaque already.
bool motes_is_hidden(uint pixel, uint layer) {
    uint plane = motes_frame_plane(), first = pixel + (motes_layer_plane(MOTES_FRONT_LAYERS) + 3u) * plane, next = 5u * plane;
    uvec4 steps = uvec4(0u);
    if (layer > MOTES_FRONT_LAYERS) steps.x = motes_frame[first];
    if (layer > MOTES_FRONT_LAYERS + 1u) steps.y = motes_frame[first + next];
    if (layer > MOTES_FRONT_LAYERS + 2u) steps.z = motes_frame[first + 2u * next];
    if (layer > MOTES_FRONT_LAYERS + 3u) steps.w = motes_frame[first + 3u * next];
    return steps.x + steps.y + steps.z + steps.w >= MOTES_OPAQUE_STEPS; // An overflow can only lower that.
}

// Whether a fragment could change the pixel, if its alpha is no more than `alpha`. In the second pass it also
// gives the layer. A pass may read depths and sums that are still changing, but depths only come nearer and sums
// only grow, so what is turned away would have made no difference.
bool motes_may_cover(ivec2 at, float depth, float alpha, out float layer) {
    bool is_inside = motes_in_frame(at), may_show;
    uint pixel = motes_pixel(at) * uint(is_inside), plane = motes_frame_plane();
    uint nearness = ~floatBitsToUint(depth), reach = nearness + MOTES_SAME_DEPTH, third = motes_frame[pixel + 2u * plane];
    layer = 0.0;
    if (motes_second_pass == 0u) {
        may_show = nearness > third;
        if (alpha >= MOTES_OPAQUE) may_show = reach >= motes_frame[pixel + MOTES_OPAQUE_PLANE * plane];
    } else {
        uint opaque = motes_frame[pixel + MOTES_OPAQUE_PLANE * plane];
        layer = motes_layer_at(pixel, depth, motes_slice(depth), third, opaque);
        bool is_hidden = motes_is_hidden(pixel, uint(layer));
        may_show = reach >= opaque && !is_hidden;
    }
    return is_inside && may_show;
}

// The optical depth of `times` fragments.
float motes_density(float alpha, float times) {
    return mix(min(-times * log(max(1.0 - alpha, 1e-9)), MOTES_DENSEST), MOTES_DENSEST, alpha >= MOTES_OPAQUE);
}

// Random, from where a dot or shape is. It owes nothing to the particle's id, so renumbering particles changes no bit.
uint motes_dither_key(vec3 place) {
    uvec3 bits = floatBitsToUint(place);
    return motes_mix(motes_mix(motes_mix(bits.x) + bits.y) + bits.z);
}

// From 0 to 1. It is added before sums are rounded down, so that less than a step keeps its mean.
// The key sees that like shapes do not all round the same way.
float motes_dither(ivec2 at, uint key) {
    return 0.999 * motes_unit(motes_mix(key + uint(at.x + (at.y << 16))));
}

// What a fragment adds to a layer's four sums.
uvec4 motes_amounts(vec3 color, float density, float dither) {
    float steps = floor(density * MOTES_SUM_STEPS + dither);
    return uvec4(clamp(color, 0.0, 16384.0) * steps + dither, steps);
}

void motes_add_to_layer(uint pixel, uint layer, uvec4 amounts, uint samples) {
    if (amounts.a != 0u) {
        uint plane = motes_frame_plane(), first = pixel + motes_layer_plane(layer) * plane;
        uvec4 sums = uvec4(atomicAdd(motes_frame[first], amounts.r), atomicAdd(motes_frame[first + plane], amounts.g),
                           atomicAdd(motes_frame[first + 2u * plane], amounts.b), atomicAdd(motes_frame[first + 3u * plane], amounts.a));
        if (layer < MOTES_FRONT_LAYERS) atomicOr(motes_frame[first + 4u * plane], samples);
        uvec4 overflows = uvec4(greaterThan(sums, ~amounts)) << uvec4(8u, 14u, 20u, 26u);
        if (overflows != uvec4(0u)) atomicAdd(motes_frame[first + 4u * plane], overflows.r | overflows.g | overflows.b | overflows.a);
    }
}

// For a fragment that motes_may_cover has passed. `samples` has a bit for each that it covers. It stands for
// `times` fragments, if it is one of a random few.
void motes_cover(ivec2 at, float depth, float layer, vec4 color, uint samples, float times, uint key) {
    if (color.a >= MOTES_FAINTEST && samples != 0u) {
        if (motes_second_pass == 0u) {
            motes_note_depth(motes_pixel(at), ~floatBitsToUint(depth), color.a >= MOTES_OPAQUE && samples == MOTES_ALL_SAMPLES);
        } else {
            float density = motes_density(color.a, times) * (float(bitCount(samples)) / 8.0);
            float behind = density * fract(layer), dither = motes_dither(at, key);
            motes_add_to_layer(motes_pixel(at), uint(layer), motes_amounts(color.rgb, density - behind, dither), samples);
            if (behind != 0.0) motes_add_to_layer(motes_pixel(at), uint(layer) + 1u, motes_amounts(color.rgb, behind, dither), samples);
        }
    }
}

// Which of a shape's pixels to draw at try `i`. With fewer tries than pixels, it is one at random from its share.
uint motes_pixel_to_try(uint i, uint tries, uint pixels, uint key) {
    if (tries != pixels) i = min(uint((float(i) + motes_unit(motes_mix(key + i))) * (float(pixels) / float(tries))), pixels - 1u);
    return i;
}

// Draws every `stride`th of a dot's pixels, or of `most` of them if it has more.
void motes_soft_part(motes_Dot spot, uint most, uint first, uint stride) {
    ivec4 bounds = motes_bounds(spot, true);
    if (motes_in_band(bounds).w == 0) return;
    uint pixels = uint(bounds.z * bounds.w), tries = min(pixels, most), dither_key = motes_dither_key(vec3(spot.centre, spot.depth));
    float area = 1.0471976 * spot.thickness * spot.thickness; // Of a dot whose middle has an alpha of one.
    for (uint i = first; i < tries; i += stride) {
        uint index = motes_pixel_to_try(i, tries, pixels, spot.key);
        ivec2 at = bounds.xy + ivec2(index % uint(bounds.z), index / uint(bounds.z));
        float alpha = spot.alpha * min(area * motes_dot_share(spot, at), 1.0);
        float layer;
        if (alpha > 0.0 && motes_may_cover(at, spot.depth, alpha, layer))
            motes_cover(at, spot.depth, layer, vec4(spot.color, alpha), MOTES_ALL_SAMPLES, float(pixels) / float(tries), dither_key);
    }
}

void motes_soft(motes_Dot spot) {
    ivec2 size = motes_bounds(spot, true).zw;
    if (min(uint(size.x * size.y), motes_samples) <= motes_small_dot || !motes_defer(spot, size))
        motes_soft_part(spot, motes_samples, 0u, 1u);
}

void motes_raster_begin() {}
void motes_raster_end() {}
