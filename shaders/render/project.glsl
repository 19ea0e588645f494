// Puts a dot on the screen. Include dot.glsl, and declare motes_view, first.

uniform float motes_focal;        // Pixels for one unit at a depth of one.
uniform float motes_focus;        // The depth of the camera's target.
uniform float motes_point_radius; // In pixels, for a particle with no draw_radius.
uniform float motes_point_scale;  // For one that has.
uniform vec2 motes_blur;          // The spread of what is infinitely far, in pixels; the sharp depth.

// Nothing nearer than this is drawn.
#define MOTES_NEAR (0.002 * motes_focus)

// Whether any of it is in view. A `soft` dot is a spot of light, and any other a sphere. With
// `shines`, its colour is the light that it adds.
bool motes_place_dot(vec3 position, float radius, vec4 color, uint id, bool soft, bool shines, out motes_Dot spot) {
    vec3 eye = (motes_view * vec4(position, 1.0)).xyz;
    float near = MOTES_NEAR, scale = motes_focal / -eye.z;
    radius *= motes_point_scale;
    spot.depth = -eye.z;
    spot.centre = 0.5 * vec2(motes_size) + vec2(eye.x, -eye.y) * scale;
    spot.key = motes_mix(id + 1u);
    spot.alpha = min(color.a, 1.0);
    spot.tail = vec2(0.0);
    if (soft) {
        spot.radius = clamp(radius * scale, motes_point_radius, max(0.5 * float(motes_size.y), motes_point_radius));
        spot.thickness = spot.radius;
        // One that is drawn larger than it is covers no more for that.
        float shrunk = radius > 0.0 ? min(radius * scale / spot.radius, 1.0) : 1.0;
        spot.alpha *= shrunk * shrunk;
        if (motes_blur.x > 0.0) {
            float blur = min(motes_blur.x * abs(1.0 - motes_blur.y / spot.depth), 0.5 * float(motes_size.y));
            spot.radius = 0.5 * spot.radius + length(vec2(0.5 * spot.radius, blur));
        }
    } else {
        if (radius <= 0.0) radius = motes_point_radius * motes_focus / motes_focal;
        spot.radius = max(radius * scale, 0.71); // Enough to cover the centre of some pixel.
        spot.thickness = radius;
        near += radius;
    }
    spot.color = max(color.rgb, 0.0);
    // Nearer is brighter, but what is about to pass the camera fades instead of vanishing.
    float nearness = motes_focus / spot.depth;
    if (shines) spot.color *= color.a * min(nearness, 2.0) * min(25.0 / nearness, 1.0);
    vec2 outside = abs(spot.centre - 0.5 * vec2(motes_size)) - 0.5 * vec2(motes_size);
    return color.a > 0.0 && spot.depth > near && outside.x < spot.radius && outside.y < spot.radius;
}

#ifdef MOTES_TAILS
// Gives a dot that has been placed a tail to `end`. Returns whether that may be in view.
bool motes_place_tail(vec3 end, inout motes_Dot spot) {
    vec3 eye = (motes_view * vec4(end, 1.0)).xyz;
    vec2 from_middle = spot.centre - 0.5 * vec2(motes_size), tail = vec2(eye.x, -eye.y) * motes_focal / -eye.z - from_middle;
    if (!motes_finite(vec3(tail, length(tail))) || min(-eye.z, spot.depth) <= MOTES_NEAR) return false;
    spot.tail = tail;
    vec2 reach = min(abs(tail), MOTES_TAIL_COPIES * MOTES_TAIL_SPACING * spot.radius) + spot.radius;
    return all(lessThan(abs(from_middle) - 0.5 * vec2(motes_size), reach));
}
#endif
