// A line on the screen. Each pair is for its two ends, after clipping.

struct Line {
    vec2 from, heading; // The heading has a length of one.
    float length;       // In pixels, as the radii are.
    vec2 radius;
    vec2 nearness; // One over the depth.
    vec2 span;     // How far each end is along the whole line, from 0 to 1.
    Region region;
};

// The ends have their radius in w. It keeps `slack` more than is in view, as a share of the length.
bool clip_line(inout vec4 a, inout vec4 b, inout vec2 span, float slack) {
    vec2 field = (0.5 * vec2(motes_size) + 2.0) / motes_focal;
    vec4 sides_a = vec4(a.xy, -a.xy) + field.xyxy * a.z + 2.0 * a.w;
    vec4 sides_b = vec4(b.xy, -b.xy) + field.xyxy * b.z + 2.0 * b.w;
    vec2 kept = vec2(0.0, 1.0);
    for (int plane = 0; plane < 5; plane++) {
        vec2 inside = plane < 4 ? vec2(sides_a[plane & 3], sides_b[plane & 3]) : vec2(a.z - a.w, b.z - b.w) - MOTES_NEAR;
        float crossing = inside.x / (inside.x - inside.y);
        if (inside.x < 0.0) kept.x = inside.y < 0.0 ? 2.0 : max(kept.x, crossing - slack);
        if (inside.y < 0.0 && inside.x >= 0.0) kept.y = min(kept.y, crossing + slack);
    }
    vec4 whole = b - a;
    a += kept.x * whole;
    b -= (1.0 - kept.y) * whole;
    span = span.x + kept * (span.y - span.x);
    return kept.x < kept.y;
}

// Whether any of it may be in view. A `solid` line has round ends.
bool place_line(Shape shape, bool solid, out Line line) {
    vec4 a = vec4(to_eye(shape.a), max(shape.c.x, 0.0)), b = vec4(to_eye(shape.b), max(shape.c.y, 0.0));
    line.span = vec2(0.0, 1.0);
    // Twice, since floats cannot say exactly where a very long line comes into view.
    bool seen = clip_line(a, b, line.span, 1e-6);
    seen = clip_line(a, b, line.span, 0.0) && seen && min(a.z, b.z) > 0.5 * MOTES_NEAR;
    vec2 to = to_screen(b.xyz);
    line.from = to_screen(a.xyz);
    line.length = max(distance(line.from, to), 1e-6);
    line.heading = line.length > 1e-6 ? (to - line.from) / line.length : vec2(1.0, 0.0);
    line.nearness = 1.0 / vec2(a.z, b.z);
    line.radius = motes_focal * vec2(a.w, b.w) * line.nearness;

    float widest = max(max(line.radius.x, line.radius.y), 0.5);
    vec2 lean = abs(line.heading), margin = solid ? vec2(widest) : widest * lean.yx + 0.5;
    line.region = region_of_box(min(line.from, to) - margin, max(line.from, to) + margin);
    float reach = (widest + (solid ? 0.5 * min(lean.x, lean.y) : 0.0)) / max(lean.x, lean.y);
    follow(line.region, line.from, line.heading, vec2(-reach, reach));
    return seen && motes_finite(vec3(line.from, line.length));
}

// `t` goes from 0 to 1 evenly on the screen. This gives how far that is along the whole line, in the world.
float line_share(Line line, float t) {
    return mix(line.span.x, line.span.y, t * line.nearness.y / mix(line.nearness.x, line.nearness.y, t));
}

vec3 line_color(Line line, vec3 color_a, vec3 color_b, float t) {
    return mix(color_a, color_b, line_share(line, t));
}
