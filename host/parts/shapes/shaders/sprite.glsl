// A sprite on the screen. Each pixel's ray is met with its plane, so one that passes behind the camera need not
// be cut up. A place on the sprite runs from -1 to 1 along each side.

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
    for (int i = 0; i < 4; i++) hold_clipped_edge(eyes[i], eyes[(i + 1) % 4], low, high);
    Region region = region_of_box(low, high);
    if (pixels_in(region) <= 16u || min(min(eyes[0].z, eyes[1].z), min(eyes[2].z, eyes[3].z)) <= MOTES_NEAR) return region;
    vec2 from = to_screen(eyes[0]), first = to_screen(eyes[1]) - from, across = to_screen(eyes[2]) - from, last = to_screen(eyes[3]) - from;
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
    return hit.z > 0.0 && kept > MOTES_NEAR ? vec3(place, kept) : vec3(2.0, 2.0, 0.0);
}

// How the place changes from one pixel to the next: a column for x, and one for y.
mat2 sprite_slopes(Sprite sprite, vec3 hit) {
    return transpose(mat2(sprite.to_x.xy - hit.x * sprite.to_one.xy, sprite.to_y.xy - hit.y * sprite.to_one.xy)) * (hit.z / motes_focal);
}

// The level of the mipmap for a pixel with those slopes. A sprite seen aslant is kept a little sharper than its
// shortened side allows. No level is so coarse that a texel outgrows the sprite's part of an atlas.
float sprite_level(Shape shape, mat2 slopes) {
    vec2 extent = abs(shape.part.zw - shape.part.xy), texels = extent * vec2(textureSize(picture, 0));
    vec2 steps = 0.5 * vec2(length(slopes[0] * texels), length(slopes[1] * texels));
    vec2 most = mix(vec2(1e9), texels, lessThan(extent, vec2(1.0)));
    return log2(max(min(max(min(steps.x, steps.y), 0.5 * max(steps.x, steps.y)), min(most.x, most.y)), 1.0));
}

// The picture at a place, kept far enough inside its part that nothing beside that shows.
vec4 sprite_texel(Shape shape, vec2 place, float level) {
    vec2 middle = 0.5 * (shape.part.xy + shape.part.zw), extent = 0.5 * (shape.part.zw - shape.part.xy);
    vec2 reach = max(abs(extent) - 0.5 * exp2(ceil(level)) / vec2(textureSize(picture, 0)), 0.0);
    reach = mix(reach, abs(extent), greaterThanEqual(abs(extent), vec2(0.5)));
    vec4 texel = textureLod(picture, middle + clamp(place * extent, -reach, reach), level);
    return motes_finite(texel.rgb) ? vec4(max(texel.rgb, 0.0), clamp(texel.a, 0.0, 1.0)) : vec4(0.0);
}

// The sprite's colour over a pixel whose middle has that hit. Alpha includes the share that it covers.
vec4 sprite_color(Shape shape, Sprite sprite, vec3 hit) {
    mat2 slopes = sprite_slopes(sprite, hit);
    // Measured along an axis, as for a line, so that a sprite under a pixel wide keeps its light.
    vec2 width = max(max(abs(slopes[0]), abs(slopes[1])), 1e-12);
    vec2 inside = clamp(min((1.0 - hit.xy) / width, 0.5) + min((1.0 + hit.xy) / width, 0.5), 0.0, 1.0);
    if (inside.x * inside.y == 0.0) return vec4(0.0);
    return shape.color * sprite_texel(shape, hit.xy, sprite_level(shape, slopes)) * vec4(1.0, 1.0, 1.0, inside.x * inside.y);
}
