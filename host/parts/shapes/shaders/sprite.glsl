// A sprite on the screen. Each pixel's ray is met with its plane, so one that passes behind the camera need not
// be cut up. A place on the sprite runs from -1 to 1 along each side.

// What a pixel spans of a sprite.
struct Footprint {
    vec2 pixels; // How many there are to a unit of each side. They are counted along an axis, as for a line, so that
                 // a sprite under a pixel wide keeps its light.
    float level; // Of the mipmap.
    vec2 reach;  // How far from the middle of its part the picture may be read, so that nothing beside that shows.
};

struct Sprite {
    // Times a ray, these give the two numbers of the place that it meets, and 1, all over the depth there.
    vec3 to_x, to_y, to_one;
    vec2 depths; // The least and the greatest.
    vec3 normal; // In the eye's space, facing the camera.
    Region region;
};

// A thin sprite fills little of its box, so this follows its longer side.
Region region_of_sprite(mat4x3 eyes) {
    vec2 low = vec2(1e30), high = vec2(-1e30);
    if (min(min(eyes[0].z, eyes[1].z), min(eyes[2].z, eyes[3].z)) <= MOTES_NEAR) {
        for (int i = 0; i < 4; i++, eyes = mat4x3(eyes[1], eyes[2], eyes[3], eyes[0])) hold_clipped_edge(eyes[0], eyes[1], low, high);
        return region_of_box(low, high);
    }
    vec2 from = to_screen(eyes[0]), first = to_screen(eyes[1]) - from, across = to_screen(eyes[2]) - from, last = to_screen(eyes[3]) - from;
    Region region = region_of_box(from + min(min(first, across), min(last, 0.0)) - 0.01, from + max(max(first, across), max(last, 0.0)) + 0.01);
    vec2 heading = dot(first, first) > dot(last, last) ? first : last;
    vec2 side = abs(heading.y) > abs(heading.x) ? vec2(1.0, -heading.x / heading.y) : vec2(-heading.y / heading.x, 1.0);
    vec3 heights = side * mat3x2(first, across, last);
    vec2 reach = vec2(min(min(heights.x, heights.y), min(heights.z, 0.0)), max(max(heights.x, heights.y), max(heights.z, 0.0)));
    follow(region, from, heading, reach + vec2(-0.53, 0.53));
    return region;
}

// Whether any of it may be in view.
bool place_sprite(Shape shape, out Sprite sprite) {
    precise vec3 centre = to_eye(shape.a);
    precise vec3 right = (motes_view[0].xyz * shape.b.x + motes_view[1].xyz * shape.b.y + motes_view[2].xyz * shape.b.z) * vec3(1.0, -1.0, -1.0);
    precise vec3 up = (motes_view[0].xyz * shape.c.x + motes_view[1].xyz * shape.c.y + motes_view[2].xyz * shape.c.z) * vec3(1.0, -1.0, -1.0);
    sprite.region = region_of_sprite(mat4x3(centre - right - up, centre + right - up, centre + right + up, centre - right + up));
    sprite.depths = centre.z + vec2(-1.0, 1.0) * (abs(right.z) + abs(up.z));

    // These are the rows of the inverse of mat3(right, up, centre). The scale keeps products of three in range.
    vec3 largest = max(abs(centre), max(abs(right), abs(up)));
    float scale = 1.0 / max(max(largest.x, largest.y), max(largest.z, 1e-30));
    precise vec3 x = right * scale, y = up * scale, z = centre * scale;
    precise vec3 normal = x.yzx * y.zxy - x.zxy * y.yzx;
    precise float determinant = normal.x * z.x + normal.y * z.y + normal.z * z.z;
    precise vec3 to_x = (y.yzx * z.zxy - y.zxy * z.yzx) / determinant * scale;
    precise vec3 to_y = (z.yzx * x.zxy - z.zxy * x.yzx) / determinant * scale;
    precise vec3 to_one = normal / determinant * scale;
    sprite.to_x = to_x;
    sprite.to_y = to_y;
    sprite.to_one = to_one;
    sprite.normal = -normalize(normal / determinant);
    return determinant != 0.0 && motes_finite(to_x) && motes_finite(to_y) && motes_finite(to_one) && pixels_in(sprite.region) != 0u;
}

// Where a point of the screen meets the sprite's plane, and then the depth there. That is 0 if it is too near.
vec3 sprite_hit(Sprite sprite, vec2 point) {
    precise vec2 ray = (point - 0.5 * vec2(motes_size)) / motes_focal;
    precise vec3 hit = vec3(sprite.to_x.x, sprite.to_y.x, sprite.to_one.x) * ray.x +
                       vec3(sprite.to_x.y, sprite.to_y.y, sprite.to_one.y) * ray.y + vec3(sprite.to_x.z, sprite.to_y.z, sprite.to_one.z);
    precise float depth = 1.0 / hit.z;
    precise vec2 place = hit.xy * depth;
    float kept = clamp(depth, sprite.depths.x, sprite.depths.y);
    return mix(vec3(2.0, 2.0, 0.0), vec3(place, kept), bvec3(hit.z > 0.0 && kept > MOTES_NEAR));
}

// For a pixel, or a sample of that `width`, with that hit.
Footprint sprite_footprint(Shape shape, Sprite sprite, vec3 hit, float width) {
    // How the place changes from one pixel to the next: a column for x, and one for y.
    mat2 slopes = transpose(mat2(sprite.to_x.xy - hit.x * sprite.to_one.xy, sprite.to_y.xy - hit.y * sprite.to_one.xy));
    slopes *= width * hit.z / motes_focal;
    // A sprite seen aslant is kept a little sharper than its shortened side allows. No level is so coarse that a
    // texel outgrows the sprite's part of an atlas.
    vec2 size = vec2(textureSize(picture, 0)), extent = abs(shape.part.zw - shape.part.xy), texels = extent * size;
    vec2 steps = 0.5 * vec2(length(slopes[0] * texels), length(slopes[1] * texels));
    vec2 most = mix(vec2(1e9), texels, lessThan(extent, vec2(1.0)));
    float level = log2(max(min(max(min(steps.x, steps.y), 0.5 * max(steps.x, steps.y)), min(most.x, most.y)), 1.0));
    vec2 margin = mix(exp2(ceil(level)) / size, vec2(0.0), greaterThanEqual(extent, vec2(1.0)));
    return Footprint(1.0 / max(max(abs(slopes[0]), abs(slopes[1])), 1e-12), level, 0.5 * max(extent - margin, 0.0));
}

// Most sprites lie at nearly one depth, and then the footprint at the middle serves for every pixel.
Footprint middle_footprint(Shape shape, Sprite sprite, float width) {
    return sprite_footprint(shape, sprite, vec3(0.0, 0.0, 0.5 * (sprite.depths.x + sprite.depths.y)), width);
}

void follow_footprint(inout Footprint footprint, Shape shape, Sprite sprite, vec3 hit, float width) {
    if (sprite.depths.y > 1.01 * sprite.depths.x) footprint = sprite_footprint(shape, sprite, hit, width);
}

vec4 sprite_texel(Shape shape, vec2 place, Footprint footprint) {
    vec2 middle = 0.5 * (shape.part.xy + shape.part.zw), extent = 0.5 * (shape.part.zw - shape.part.xy);
    vec4 texel = textureLod(picture, middle + clamp(place * extent, -footprint.reach, footprint.reach), footprint.level);
    return mix(vec4(0.0), vec4(max(texel.rgb, 0.0), clamp(texel.a, 0.0, 1.0)), bvec4(motes_finite(texel.rgb)));
}

// The sprite's colour over a pixel whose middle is at that place. Alpha includes the share that it covers.
vec4 color_at_place(Shape shape, vec2 place, Footprint footprint) {
    vec2 inside = clamp(min((1.0 - place) * footprint.pixels, 0.5) + min((1.0 + place) * footprint.pixels, 0.5), 0.0, 1.0);
    return shape.color * sprite_texel(shape, place, footprint) * vec4(1.0, 1.0, 1.0, inside.x * inside.y);
}

vec4 sprite_color(Shape shape, Sprite sprite, vec3 hit, inout Footprint footprint) {
    follow_footprint(footprint, shape, sprite, hit, 1.0);
    return color_at_place(shape, hit.xy, footprint);
}
