// Draws shapes that cover what is behind them, in the two passes of soft/layers.glsl. One with more than
// `most_pixels` is drawn at that many random pixels, which carry all of its optical depth between them.
#include "soft_shape.glsl"
#include <shapes/share.glsl>

// A bit for each of four samples that is 1.
uint sample_bits(vec4 inside) {
    return uint(dot(inside, vec4(1.0, 2.0, 4.0, 8.0)));
}

#if !defined(SPRITES) && !defined(MESHES)
void draw_dot(Shape shape, uint first, uint stride) {
    motes_Dot spot;
    if (place_dot(shape, true, false, spot)) motes_soft_part(spot, min(motes_samples, most_pixels), first, stride);
}

// The ends are tested by samples, so that lines which meet show no joint.
void draw_line(Shape shape, uint first, uint stride) {
    Line line;
    if (!place_line(shape, false, line) || !in_band(line.region.rows)) return;
    vec4 color_a = vec4(motes_unpack_color(shape.colors.x), shape.alphas.x);
    vec4 color_b = vec4(motes_unpack_color(shape.colors.y), shape.alphas.y);
    vec2 side = vec2(-line.heading.y, line.heading.x);
    uint pixels = pixels_in(line.region), tries = min(pixels, most_pixels), key = key_of(shape), dither_key = dither_key_of(shape);
    float lean = max(abs(side.x), abs(side.y));
    for (uint i = first; i < tries; i += stride) {
        ivec2 at = pixel_of(line.region, motes_pixel_to_try(i, tries, pixels, key));
        vec2 corner = vec2(at) - line.from;
        float t = clamp(dot(corner + 0.5, line.heading) / line.length, 0.0, 1.0);
        float radius = mix(line.radius.x, line.radius.y, t), drawn = max(radius, 0.5);
        float depth = 1.0 / mix(line.nearness.x, line.nearness.y, t);
        vec4 color = mix(color_a, color_b, line_share(line, t));
        color.a *= overlap(dot(corner + 0.5, side) / lean, -drawn / lean, drawn / lean) * radius / drawn;
        float layer;
        if (!motes_may_cover(at, depth, color.a, layer)) continue;
        mat2x4 along = (corner.x + EIGHT_X) * line.heading.x + (corner.y + EIGHT_Y) * line.heading.y;
        uint samples = sample_bits(step(0.0, along[0]) - step(line.length, along[0])) |
                       sample_bits(step(0.0, along[1]) - step(line.length, along[1])) << 4;
        motes_cover(at, depth, layer, color, samples, float(pixels) / float(tries), dither_key);
    }
}
#endif

#ifdef SPRITES
void draw_sprite(Shape shape, Sprite sprite, uint first, uint stride) {
    uint pixels = pixels_in(sprite.region), tries = min(pixels, most_pixels), key = key_of(shape), dither_key = dither_key_of(shape);
    float layer;
    Footprint footprint = middle_footprint(shape, sprite, 1.0);
    for (uint i = first; i < tries; i += stride) {
        ivec2 at = pixel_of(sprite.region, motes_pixel_to_try(i, tries, pixels, key));
        vec3 hit = sprite_hit(sprite, vec2(at) + 0.5);
        if (motes_may_cover(at, hit.z, shape.color.a, layer) && hit.z != 0.0)
            motes_cover(at, hit.z, layer, sprite_color(shape, sprite, hit, footprint), MOTES_ALL_SAMPLES, float(pixels) / float(tries), dither_key);
    }
}
#else
void draw_triangle(Shape shape, Triangle triangle, uint first, uint stride) {
    uint pixels = pixels_in(triangle.region), tries = min(pixels, most_pixels), key = key_of(shape), dither_key = dither_key_of(shape);
    for (uint i = first; i < tries; i += stride) {
        ivec2 at = pixel_of(triangle.region, motes_pixel_to_try(i, tries, pixels, key));
        vec3 shares = vec3(0.0);
        vec4 depths;
        uint samples = sample_bits(sample_triangle(triangle, float(at.x) + EIGHT_X[0], float(at.y) + EIGHT_Y[0], depths, shares));
        samples |= sample_bits(sample_triangle(triangle, float(at.x) + EIGHT_X[1], float(at.y) + EIGHT_Y[1], depths, shares)) << 4;
        if (samples == 0u) continue;
        shares /= float(bitCount(samples));
        // At the pixel's middle, so that triangles in one plane agree.
        float depth = max(triangle_depth(triangle, vec2(at) + 0.5), MOTES_NEAR), alpha = dot(corner_alphas(shape), shares);
        float layer;
        if (motes_may_cover(at, depth, alpha, layer))
            motes_cover(at, depth, layer, vec4(corner_colors(shape) * shares, alpha), samples, float(pixels) / float(tries), dither_key);
    }
}
#endif
