// A triangle on the screen, as three edge functions in homogeneous coordinates (after Olano and
// Greer), so that one which passes behind the camera need not be cut up.
//
// Two triangles that share an edge work out its function from the same numbers in the same order,
// and get exactly opposite values. So each sample is in just one of them.

struct Edge {
    vec2 anchor;
    vec3 normal; // The function is dot(normal, vec3(point - anchor, 1)), and is positive inside.
};

struct Triangle {
    // An edge for each component, opposite the corner of that index. An array would not stay in registers.
    vec3 anchor_x, anchor_y, normal_x, normal_y, normal_z;
    vec3 weights;   // Turn the edge functions into each corner's share of a point, over its depth.
    vec2 depths;    // The least and the greatest.
    vec3 normal;    // In the eye's space, facing the camera.
    mat3x2 corners; // On the screen, if they are all `in_front`.
    bool in_front;
    Region region;
};

// Homogeneous, from the middle of the screen, and in w what it was divided by. A corner near the screen
// has a z of 1, and is rounded to a 256th of a pixel, which makes the differences in an edge function exact.
vec4 place_corner(vec3 eye) {
    precise vec2 place = round(eye.xy * (256.0 * motes_focal / eye.z)) / 256.0;
    if (eye.z > MOTES_NEAR && max(abs(place.x), abs(place.y)) < 16384.0) return vec4(place, 1.0, eye.z);
    precise vec3 far = vec3(eye.xy * motes_focal, eye.z);
    float largest = 2.0 * max(max(abs(far.x), abs(far.y)), max(abs(far.z), 1e-30));
    precise vec3 scaled = far / largest;
    return vec4(scaled, largest);
}

Edge make_edge(vec3 from, vec3 to) {
    bool reverse = from.z != to.z ? from.z < to.z : from.x != to.x ? from.x < to.x : from.y < to.y;
    precise vec3 p = reverse ? to : from, q = reverse ? from : to;
    vec2 anchor = p.z == 1.0 ? p.xy : vec2(0.0);
    p.xy -= anchor * p.z;
    q.xy -= anchor * q.z;
    precise vec3 normal = p.yzx * q.zxy - p.zxy * q.yzx;
    return Edge(anchor, reverse ? -normal : normal);
}

// The box round the part that is beyond the near plane.
Region region_of_clipped(mat3 eyes) {
    vec2 low = vec2(1e30), high = vec2(-1e30);
    for (int i = 0; i < 3; i++, eyes = mat3(eyes[1], eyes[2], eyes[0])) hold_clipped_edge(eyes[0], eyes[1], low, high);
    return region_of_box(low, high);
}

// A thin triangle fills little of its box, so this follows its longest side.
Region region_of_corners(mat3x2 corners) {
    vec2 a = corners[0], b = corners[1], c = corners[2];
    Region region = region_of_box(min(a, min(b, c)), max(a, max(b, c)));
    if (pixels_in(region) > 16u) {
        vec3 sides = vec3(distance(b, c), distance(c, a), distance(a, b));
        mat3x2 turned = sides.z >= max(sides.x, sides.y) ? corners : sides.x >= sides.y ? mat3x2(b, c, a) : mat3x2(c, a, b);
        vec2 heading = turned[1] - turned[0], apex = turned[2] - turned[0];
        bool across = abs(heading.y) > abs(heading.x);
        float slope = across ? heading.x / heading.y : heading.y / heading.x;
        float height = across ? apex.x - slope * apex.y : apex.y - slope * apex.x, margin = 0.5 * abs(slope) + 0.03;
        follow(region, turned[0], heading, vec2(min(height, 0.0) - margin, max(height, 0.0) + margin));
    }
    return region;
}

// Whether any of it may be in view.
bool place_triangle(Shape shape, out Triangle triangle) {
    mat3 eyes = mat3(to_eye(shape.a), to_eye(shape.b), to_eye(shape.c));
    vec4 a = place_corner(eyes[0]), b = place_corner(eyes[1]), c = place_corner(eyes[2]);
    Edge first = make_edge(b.xyz, c.xyz), second = make_edge(c.xyz, a.xyz), third = make_edge(a.xyz, b.xyz);
    precise vec3 terms = first.normal * vec3(a.xy - first.anchor * a.z, a.z);
    precise float determinant = terms.x + terms.y + terms.z;
    vec2 middle = 0.5 * vec2(motes_size);
#define OF_EDGES(member) vec3(first.member, second.member, third.member)
    triangle.anchor_x = OF_EDGES(anchor.x) + middle.x;
    triangle.anchor_y = OF_EDGES(anchor.y) + middle.y;
    triangle.normal_x = OF_EDGES(normal.x) * sign(determinant);
    triangle.normal_y = OF_EDGES(normal.y) * sign(determinant);
    triangle.normal_z = OF_EDGES(normal.z) * sign(determinant);
    triangle.weights = 1.0 / (vec3(a.w, b.w, c.w) * abs(determinant));
    triangle.depths = vec2(min(eyes[0].z, min(eyes[1].z, eyes[2].z)), max(eyes[0].z, max(eyes[1].z, eyes[2].z)));

    vec3 u = eyes[1] - eyes[0], v = eyes[2] - eyes[0];
    vec3 largest = max(abs(u), abs(v));
    float scale = 1.0 / max(max(largest.x, largest.y), max(largest.z, 1e-30));
    vec3 normal = cross(u * scale, v * scale);
    triangle.normal = -sign(determinant) * normal * inversesqrt(dot(normal, normal) + 1e-30);

    triangle.corners = mat3x2(a.xy + middle, b.xy + middle, c.xy + middle);
    triangle.in_front = min(a.z, min(b.z, c.z)) == 1.0;
    triangle.region = triangle.in_front ? region_of_corners(triangle.corners) : region_of_clipped(eyes);
    return determinant != 0.0 && motes_finite(triangle.weights);
}

// Of 32 pixels of a region, every `stride`th from the `first`, a bit for each that the triangle may touch.
uint touched_pixels(Triangle triangle, Region region, uint first, uint stride) {
    // Each edge's function at the corner of a pixel where it is greatest.
    vec3 rest = triangle.normal_z - triangle.normal_x * triangle.anchor_x - triangle.normal_y * triangle.anchor_y +
                max(triangle.normal_x, 0.0) + max(triangle.normal_y, 0.0);
    vec3 along = region.across ? triangle.normal_x : triangle.normal_y, aside = region.across ? triangle.normal_y : triangle.normal_x;
    rest += aside * float(region.first);
    uint width = uint(region.size.x), bits = 0u, bit = 1u;
    vec2 place = vec2(first % width, first / width), leap = vec2(stride % width, stride / width);
    for (uint i = first, end = min(first + 32u * stride, pixels_in(region)); i < end; i += stride, bit <<= 1) {
        vec3 values = along * (run_start(region, place.y) + place.x) + (aside * place.y + rest);
        bits |= bit & ~uint(floatBitsToInt(min(values.x, min(values.y, values.z))) >> 31);
        place += leap;
        place += float(place.x >= float(width)) * vec2(-float(width), 1.0);
    }
    return bits;
}

// Tests four points. For those inside, it gives 1, the depth, and adds each corner's share to `shares`.
vec4 sample_triangle(Triangle triangle, vec4 x, vec4 y, out vec4 depth, inout vec3 shares) {
    // A point exactly on an edge belongs to the triangle on its right, or below it.
    vec3 least = 1e-37 * vec3(lessThanEqual(2.0 * sign(triangle.normal_x) + sign(triangle.normal_y), vec3(0.0)));
#define PAST_EDGE(i) \
    fma(vec4(triangle.normal_x[i]), x - triangle.anchor_x[i], fma(vec4(triangle.normal_y[i]), y - triangle.anchor_y[i], vec4(triangle.normal_z[i])))
    precise vec4 a = PAST_EDGE(0), b = PAST_EDGE(1), c = PAST_EDGE(2);
    vec4 inside = step(least.x, a) * step(least.y, b) * step(least.z, c);
    mat3x4 parts = mat3x4(a * triangle.weights.x, b * triangle.weights.y, c * triangle.weights.z);
    precise vec4 own_depth = 1.0 / max(parts[0] + parts[1] + parts[2], 1e-30);
    depth = clamp(own_depth, triangle.depths.x, triangle.depths.y);
    inside *= vec4(greaterThan(depth, vec4(MOTES_NEAR)));
    shares += (inside * own_depth) * parts;
    return inside;
}

// The depth of the triangle's plane at a point, but no nearer or farther than its corners.
float triangle_depth(Triangle triangle, vec2 point) {
    vec3 shares = vec3(0.0);
    vec4 depth;
    sample_triangle(triangle, point.xxxx, point.yyyy, depth, shares);
    return depth.x;
}
