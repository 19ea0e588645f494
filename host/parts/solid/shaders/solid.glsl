// Lit, opaque things. One pass finds each sample's nearest depth, and a second colours what is at it.
// Include render/frame.glsl first. The frame has each sample's inverted depth, and then its colour.

#ifndef motes_second_pass
uniform uint motes_second_pass;
#endif
uniform uint motes_smooth_edges;  // A pixel has four samples, side by side in the frame. If not, one.
uniform float motes_small_radius; // In pixels: the largest sphere that one invocation draws.
uniform uint motes_unlit;         // The light comes later: for a liquid, or from the behaviour's `light`.
uniform vec3 motes_key;           // The way to the main light. y is down and z faces the viewer.
uniform uint motes_skips_hidden;  // Whether farthest.comp has run.
uniform sampler2D motes_farthest; // What it has found for each tile of the band.
const int MOTES_TILE_SIDE = 8;

// A behaviour's program has few storage blocks to spare, so it gets this one only if it has a `light`.
#if !defined(MOTES_DRAW) || defined(MOTES_HAS_LIGHT)
layout(std430) restrict buffer motes_Normals { uint motes_normals[]; }; // One for each depth in the frame.
uniform uint motes_keeps_normals;

void motes_keep_normal(uint index, vec3 normal) {
    uvec3 code = uvec3(511.0 * clamp(normal, -1.0, 1.0) + 512.5);
    if (motes_keeps_normals != 0u) atomicMax(motes_normals[index], code.x | code.y << 10 | code.z << 20);
}
#else
void motes_keep_normal(uint index, vec3 normal) {}
#endif

// Where those four are. No two are in one row or column.
const vec4 MOTES_SAMPLES_X = vec4(0.375, 0.875, 0.125, 0.625), MOTES_SAMPLES_Y = vec4(0.125, 0.375, 0.625, 0.875);

vec3 motes_light(vec3 color, vec3 normal) {
    vec3 mirror = normalize(motes_key + vec3(0.0, 0.0, 1.001));
    float diffuse = max(dot(normal, motes_key), 0.0), sky = 0.5 - 0.5 * normal.y;
    float gloss = pow(max(dot(normal, mirror), 1e-4), 48.0);
    return motes_unlit != 0u ? color : color * (0.12 + 0.3 * sky + 1.1 * diffuse) + 0.35 * gloss;
}

// Something round whose radius is a pixel or two would sparkle, so it gets the light of its middle.
vec3 motes_round_normal(vec3 normal, float radius) {
    return normalize(mix(vec3(0.0, 0.0, 1.0), normal, min(0.5 * radius, 0.9999)));
}

uint motes_color_code(vec3 light) {
    uvec3 code = uvec3(sqrt(clamp(light / 4.0, 0.0, 1.0)) * vec3(2047.0, 2047.0, 1023.0) + 0.5);
    return code.r | code.g << 11 | code.b << 22;
}

uvec4 motes_known_samples(uint pixel) {
    return uvec4(motes_frame[4u * pixel], motes_frame[4u * pixel + 1u], motes_frame[4u * pixel + 2u], motes_frame[4u * pixel + 3u]);
}

// `inside` is 1 for each sample that is covered. The first pass notes their depths. The second
// returns 1 for each that is to be painted.
vec4 motes_test_samples(ivec2 at, vec4 inside, vec4 depth) {
    uint first = 4u * motes_pixel(at);
    uvec4 nearness = ~floatBitsToUint(depth);
    inside *= vec4(greaterThanEqual(nearness, motes_known_samples(motes_pixel(at))));
#define MOTES_NOTE_SAMPLE(i) if (inside[i] != 0.0) atomicMax(motes_frame[first + i], nearness[i]);
    if (motes_second_pass == 0u) { MOTES_NOTE_SAMPLE(0u) MOTES_NOTE_SAMPLE(1u) MOTES_NOTE_SAMPLE(2u) MOTES_NOTE_SAMPLE(3u) }
    return inside * float(motes_second_pass);
}

void motes_paint_samples(ivec2 at, vec4 shown, vec3 light, vec3 normal) {
    uint first = 4u * motes_pixel(at), colors = 4u * motes_frame_plane(), code = motes_color_code(light);
#define MOTES_PAINT_SAMPLE(i) if (shown[i] != 0.0) { atomicMax(motes_frame[colors + first + i], code); motes_keep_normal(first + i, normal); }
    MOTES_PAINT_SAMPLE(0u) MOTES_PAINT_SAMPLE(1u) MOTES_PAINT_SAMPLE(2u) MOTES_PAINT_SAMPLE(3u)
}

// Each of these draws every `stride`th pixel of a sphere.
void motes_smooth_sphere_part(motes_Dot spot, uint first, uint stride) {
    ivec4 bounds = motes_in_band(motes_bounds(spot, true));
    ivec2 at = bounds.xy + motes_pixels_on(bounds, first), leap = motes_pixels_on(bounds, stride);
    for (uint i = first; i < uint(bounds.z * bounds.w); i += stride, at += leap) {
        at = motes_within(bounds, at);
        precise vec4 x = (float(at.x) + MOTES_SAMPLES_X - spot.centre.x) / spot.radius;
        precise vec4 y = (float(at.y) + MOTES_SAMPLES_Y - spot.centre.y) / spot.radius;
        precise vec4 height2 = 1.0 - x * x - y * y, height = sqrt(max(height2, 0.0));
        precise vec4 depth = spot.depth - height * spot.thickness;
        if (height == vec4(0.0)) continue;
        vec4 shown = motes_test_samples(at, sign(height), depth);
        if (shown == vec4(0.0)) continue;
        vec3 normal = motes_round_normal(shown * mat3x4(x, y, height) / dot(shown, vec4(1.0)), spot.radius);
        motes_paint_samples(at, shown, motes_light(spot.color, normal), normal);
    }
}

// It takes four pixels of a row at a time, so that their depths are all asked for at once.
void motes_plain_sphere_part(motes_Dot spot, uint first, uint stride) {
    ivec4 bounds = motes_in_band(motes_bounds(spot, false)), fours = ivec4(0, bounds.y, (bounds.z + 3) >> 2, bounds.w);
    ivec2 four = fours.xy + motes_pixels_on(fours, first), leap = motes_pixels_on(fours, stride);
    for (uint i = first; i < uint(fours.z * fours.w); i += stride, four += leap) {
        four = motes_within(fours, four);
        ivec4 columns = min(4 * four.x + ivec4(0, 1, 2, 3), bounds.z - 1) + bounds.x;
        uvec4 pixels = motes_pixel(ivec2(0, four.y)) + uvec4(columns);
        uvec4 known = uvec4(motes_frame[pixels.x], motes_frame[pixels.y], motes_frame[pixels.z], motes_frame[pixels.w]);
        precise vec4 x = (vec4(columns) + 0.5 - spot.centre.x) / spot.radius;
        precise float y = (float(four.y) + 0.5 - spot.centre.y) / spot.radius;
        precise vec4 height2 = 1.0 - x * x - y * y, depth = spot.depth - sqrt(max(height2, 0.0)) * spot.thickness;
        uvec4 nearness = ~floatBitsToUint(depth) * uvec4(greaterThanEqual(height2, vec4(0.0)));
        uvec4 shown = uvec4(greaterThanEqual(nearness, max(known, 1u)));
        if (motes_second_pass == 0u) {
#define MOTES_NOTE_PIXEL(i) if (shown[i] != 0u) atomicMax(motes_frame[pixels[i]], nearness[i]);
            MOTES_NOTE_PIXEL(0) MOTES_NOTE_PIXEL(1) MOTES_NOTE_PIXEL(2) MOTES_NOTE_PIXEL(3)
            continue;
        }
        for (uint left = shown.x | shown.y << 1 | shown.z << 2 | shown.w << 3; left != 0u; left &= left - 1u) {
            ivec2 at = ivec2(min(4 * four.x + findLSB(left), bounds.z - 1) + bounds.x, four.y);
            vec2 offset = vec2((float(at.x) + 0.5 - spot.centre.x) / spot.radius, y);
            vec3 normal = motes_round_normal(vec3(offset, sqrt(max(1.0 - dot(offset, offset), 0.0))), spot.radius);
            atomicMax(motes_frame[motes_pixel(at) + motes_frame_plane()], motes_color_code(motes_light(spot.color, normal)));
            motes_keep_normal(motes_pixel(at), normal);
        }
    }
}

void motes_solid_part(motes_Dot spot, uint first, uint stride) {
    if (motes_smooth_edges != 0u)
        motes_smooth_sphere_part(spot, first, stride);
    else
        motes_plain_sphere_part(spot, first, stride);
}

// For the second pass: whether the first has left nothing as far away as any part of the sphere.
bool motes_is_hidden(motes_Dot spot) {
    ivec4 bounds = motes_in_band(motes_bounds(spot, true));
    ivec2 corner = bounds.xy - ivec2(0, motes_band.x), first = corner / MOTES_TILE_SIDE;
    ivec2 last = (corner + bounds.zw - 1) / MOTES_TILE_SIDE;
    float farthest = 0.0;
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++) farthest = max(farthest, texelFetch(motes_farthest, ivec2(x, y), 0).r);
    return 0.9999 * (spot.depth - 1.001 * spot.thickness) > farthest;
}

void motes_solid(motes_Dot spot) {
    if (spot.radius > motes_small_radius && motes_defer(spot, motes_bounds(spot, false).zw)) return;
    spot.radius = min(spot.radius, motes_small_radius);
    if (motes_skips_hidden == 0u || !motes_is_hidden(spot)) motes_solid_part(spot, 0u, 1u);
}

void motes_raster_begin() {}
void motes_raster_end() {}
