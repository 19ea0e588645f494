// Draws lit shapes, with four samples in each pixel, in the two passes of solid/solid.glsl. Depths are
// `precise`, since both passes must find the same one even if the compiler gives each its own code.
#include <shapes/shape.glsl>
#include <render/frame.glsl>
#include <solid/solid.glsl>
#include <shapes/share.glsl>

// Of a shape with more than `most_pixels`, only the middle is drawn.
Region trimmed(Region region) {
    if (pixels_in(region) <= most_pixels) return region;
    ivec2 size;
    size.x = min(region.size.x, max(int(sqrt(float(most_pixels))), int(most_pixels) / region.size.y));
    size.y = min(region.size.y, int(most_pixels) / size.x);
    ivec2 cut = (region.size - size) / 2;
    region.first += cut.y;
    region.start += float(cut.x) + float(cut.y) * region.slope;
    region.size = size;
    return region;
}

#if !defined(SPRITES) && !defined(MESHES)
void draw_dot(Shape shape, uint first, uint stride) {
    motes_Dot spot;
    if (!place_dot(shape, false, false, spot)) return;
    ivec2 size = motes_bounds(spot, true).zw;
    if (uint(size.x * size.y) > most_pixels) spot.radius = min(spot.radius, 0.5 * sqrt(float(most_pixels)));
    motes_smooth_sphere_part(spot, first, stride);
}

// A capsule is the spheres along its axis. Each sample takes the one that is nearest to the camera there.
void draw_line(Shape shape, uint first, uint stride) {
    Line line;
    if (!place_line(shape, true, line) || !in_band(line.region.rows)) return;
    Region region = trimmed(line.region);
    vec2 side = vec2(-line.heading.y, line.heading.x);
    // The sine of the angle at which it leads away from the camera.
    float recession = 2.0 * motes_focal * (line.nearness.x - line.nearness.y) / (line.nearness.x + line.nearness.y);
    recession *= inversesqrt(recession * recession + line.length * line.length);
    for (uint i = first; i < pixels_in(region); i += stride) {
        ivec2 at = pixel_of(region, i);
        if (!motes_in_frame(at)) continue;
        vec4 x = float(at.x) + MOTES_SAMPLES_X - line.from.x, y = float(at.y) + MOTES_SAMPLES_Y - line.from.y;
        vec4 along = x * line.heading.x + y * line.heading.y, across = x * side.x + y * side.y;
        vec4 width = max(mix(line.radius.xxxx, line.radius.yyyy, clamp(along / line.length, 0.0, 1.0)), 0.5);
        vec4 t = clamp((along - recession * sqrt(max(width * width - across * across, 0.0))) / line.length, 0.0, 1.0);
        vec4 radius = mix(line.radius.xxxx, line.radius.yyyy, t), drawn = max(radius, 0.5);
        along = (along - t * line.length) / drawn;
        across /= drawn;
        vec4 height2 = 1.0 - along * along - across * across, height = sqrt(max(height2, 0.0));
        precise vec4 depth = (1.0 - height * radius / motes_focal) / mix(line.nearness.xxxx, line.nearness.yyyy, t);
        vec4 shown = motes_test_samples(at, vec4(greaterThan(height2, vec4(0.0))), depth);
        if (shown == vec4(0.0)) continue;
        vec4 mean = shown / dot(shown, vec4(1.0));
        vec3 normal = vec3(dot(mean, along) * line.heading + dot(mean, across) * side, dot(mean, height));
        vec3 color = line_color(line, motes_unpack_color(shape.colors.x), motes_unpack_color(shape.colors.y), dot(mean, t));
        normal = motes_round_normal(normal, dot(mean, drawn));
        motes_paint_samples(at, shown, motes_light(color, normal) * dot(mean, radius / drawn), normal);
    }
}
#endif

#ifdef SPRITES
// A sample is cut out where the picture's alpha is under a half. It is half a pixel wide, so it reads a finer level.
void draw_sprite(Shape shape, Sprite sprite, uint first, uint stride) {
    Region region = trimmed(sprite.region);
    vec3 normal = sprite.normal * vec3(1.0, 1.0, -1.0);
    Footprint footprint = middle_footprint(shape, sprite, 0.5);
    for (uint i = first; i < pixels_in(region); i += stride) {
        ivec2 at = pixel_of(region, i);
        if (!motes_in_frame(at)) continue;
        vec4 inside = vec4(0.0), depth;
        vec3 color = vec3(0.0);
        for (int k = 0; k < 4; k++) {
            vec3 hit = sprite_hit(sprite, vec2(at) + vec2(MOTES_SAMPLES_X[k], MOTES_SAMPLES_Y[k]));
            depth[k] = hit.z;
            if (max(abs(hit.x), abs(hit.y)) > 1.0) continue;
            follow_footprint(footprint, shape, sprite, hit, 0.5);
            vec4 texel = sprite_texel(shape, hit.xy, footprint);
            inside[k] = step(0.5, texel.a);
            color += inside[k] * texel.rgb;
        }
        if (inside == vec4(0.0)) continue;
        vec4 shown = motes_test_samples(at, inside, depth);
        if (shown != vec4(0.0)) motes_paint_samples(at, shown, motes_light(shape.color.rgb * color / dot(inside, vec4(1.0)), normal), normal);
    }
}
#else
void draw_triangle_pixel(Shape shape, Triangle triangle, ivec2 at) {
    vec3 shares = vec3(0.0);
    vec4 depth, inside = sample_triangle(triangle, float(at.x) + MOTES_SAMPLES_X, float(at.y) + MOTES_SAMPLES_Y, depth, shares);
    vec4 shown = motes_test_samples(at, inside, depth);
    if (shown != vec4(0.0)) {
        shares /= dot(inside, vec4(1.0));
        vec3 given = mat3(motes_view) * given_normal(shape, shares) * vec3(1.0, -1.0, -1.0);
        // Both sides are lit, so a normal that was given is turned to the side that is seen.
        vec3 normal = dot(given, given) < 1e-6 ? triangle.normal : normalize(dot(given, triangle.normal) < 0.0 ? -given : given);
        normal.z = -normal.z;
        motes_paint_samples(at, shown, motes_light(corner_colors(shape) * shares, normal), normal);
    }
}

// A small triangle touches few pixels of its region, and the lanes of a warp would each find theirs at a different
// time. So they first list those, and drop any where all that is there already is nearer.
void draw_triangle(Shape shape, Triangle triangle, uint first, uint stride) {
    Region region = trimmed(triangle.region);
    uint nearness = ~floatBitsToUint(max(triangle.depths.x, MOTES_NEAR));
    for (; first < pixels_in(region); first += 32u * stride) {
        uint touched = touched_pixels(triangle, region, first, stride);
        for (uint left = touched; left != 0u; left &= left - 1u) {
            ivec2 at = pixel_of(region, first + uint(findLSB(left)) * stride);
            bool is_inside = motes_in_frame(at);
            uvec4 known = motes_known_samples(motes_pixel(at) * uint(is_inside));
            bool may_show = any(greaterThanEqual(uvec4(nearness), known));
            touched ^= (left & -left) * uint(!(is_inside && may_show));
        }
        for (; touched != 0u; touched &= touched - 1u)
            draw_triangle_pixel(shape, triangle, pixel_of(region, first + uint(findLSB(touched)) * stride));
    }
}
#endif
