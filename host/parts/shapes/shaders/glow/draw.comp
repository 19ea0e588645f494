// Adds the light of shapes to the frame. One with more than `most_pixels` gets that many random
// samples, which carry all of its light between them.
#include <shapes/shape.glsl>
#include <render/frame.glsl>
#include <render/glow.glsl>
#include <shapes/share.glsl>

uniform float motes_surface_gain; // Steps for a pixel that a white shape covers.

#if !defined(SPRITES) && !defined(MESHES)
void draw_dot(Shape shape, uint first, uint stride) {
    motes_Dot spot;
    if (!place_dot(shape, true, true, spot)) return;
    spot.color *= motes_dot_gain(spot);
    motes_glow_part(spot, min(motes_samples, most_pixels), first, stride);
}

void draw_line(Shape shape, uint first, uint stride) {
    Line line;
    if (!place_line(shape, false, line) || !in_band(line.region.rows)) return;
    vec3 color_a = motes_surface_gain * motes_unpack_color(shape.colors.x);
    vec3 color_b = motes_surface_gain * motes_unpack_color(shape.colors.y);
    vec2 side = vec2(-line.heading.y, line.heading.x);
    uint pixels = pixels_in(line.region), key = key_of(shape);
    float lean = max(abs(side.x), abs(side.y)), phase = motes_unit(motes_mix(~key));
    for (uint i = first; i < min(pixels, most_pixels); i += stride) {
        uint random = motes_mix(key + i);
        ivec2 at;
        float t, share;
        if (pixels <= most_pixels) {
            at = pixel_of(line.region, i);
            vec2 offset = vec2(at) + 0.5 - line.from;
            float along = dot(offset, line.heading);
            t = clamp(along / line.length, 0.0, 1.0);
            float radius = mix(line.radius.x, line.radius.y, t), drawn = max(radius, 0.5);
            // Width is measured along an axis, so that every run of pixels gets the same light.
            share = overlap(dot(offset, side) / lean, -drawn / lean, drawn / lean) * overlap(along, 0.0, line.length) *
                    radius / drawn;
        } else {
            t = (float(i) + phase) / float(most_pixels);
            float radius = mix(line.radius.x, line.radius.y, t), across = 2.0 * motes_unit(random << 12) - 1.0;
            at = ivec2(floor(line.from + t * line.length * line.heading + across * max(radius, 0.5) * side));
            share = 2.0 * radius * line.length / float(most_pixels);
        }
        motes_light_depth = 1.0 / mix(line.nearness.x, line.nearness.y, t);
        if (share > 0.0) motes_add_light(at, share * line_color(line, color_a, color_b, t), random);
    }
}
#endif

#ifdef SPRITES
void draw_sprite(Shape shape, Sprite sprite, uint first, uint stride) {
    uint pixels = pixels_in(sprite.region), tries = min(pixels, most_pixels), key = key_of(shape);
    float each = float(pixels) / float(tries);
    Footprint footprint = middle_footprint(shape, sprite, 1.0);
    for (uint i = first; i < tries; i += stride) {
        uint random = motes_mix(key + i);
        ivec2 at = pixel_of(sprite.region, tries == pixels ? i : min(uint((float(i) + motes_unit(random << 8)) * each), pixels - 1u));
        vec3 hit = sprite_hit(sprite, vec2(at) + 0.5);
        if (hit.z == 0.0) continue;
        vec4 color = sprite_color(shape, sprite, hit, footprint);
        motes_light_depth = hit.z;
        if (color.a > 0.0) motes_add_light(at, motes_surface_gain * each * color.a * color.rgb, random);
    }
}
#else
void draw_triangle(Shape shape, Triangle triangle, uint first, uint stride) {
    uint pixels = pixels_in(triangle.region), tries = min(pixels, most_pixels), key = key_of(shape);
    float each = float(pixels) / float(tries);
    mat3 colors = corner_colors(shape) * (motes_surface_gain * each / 8.0);
    for (uint i = first; i < tries; i += stride) {
        uint random = motes_mix(key + i);
        ivec2 at = pixel_of(triangle.region, tries == pixels ? i : min(uint((float(i) + motes_unit(random << 8)) * each), pixels - 1u));
        vec3 shares = vec3(0.0);
        vec4 depth;
        for (int four = 0; four < 2; four++) sample_triangle(triangle, float(at.x) + EIGHT_X[four], float(at.y) + EIGHT_Y[four], depth, shares);
        motes_light_depth = depth.x;
        if (shares != vec3(0.0)) motes_add_light(at, colors * (corner_alphas(shape) * shares), random);
    }
}
#endif
