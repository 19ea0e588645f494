// A dot on the screen.

struct motes_Dot {
    vec3 color;
    float radius; // In pixels.
    vec2 centre;  // In pixels, from the top left.
    float depth;
    float thickness; // A sphere's radius in world units, or a glow's in pixels if it were in focus.
    uint key;        // Random, and the same for a particle in every frame.
    float alpha;     // At its middle, for a style that covers what is behind.
    vec2 tail;       // In pixels, from the centre to the end of its tail.
};

// A tail is at most so many copies of its dot, so many radii apart.
const float MOTES_TAIL_COPIES = 64.0, MOTES_TAIL_SPACING = 0.8;

uniform ivec2 motes_size; // Of the picture.

// The share of a soft dot that falls in a pixel.
float motes_dot_share(motes_Dot spot, ivec2 at) {
    vec2 offset = vec2(at) - spot.centre;
    if (spot.radius < 2.5) {
        vec2 share = smoothstep(-spot.radius, spot.radius, offset + 1.0) -
                     smoothstep(-spot.radius, spot.radius, offset);
        return share.x * share.y;
    }
    if (spot.thickness < spot.radius) {
        // Out of focus, it is an even disc whose edge is as soft as the dot was.
        float edge = max(0.5 * spot.thickness, 0.7), middle = spot.radius - edge;
        return smoothstep(-edge, edge, middle - length(offset + 0.5)) / (3.1415927 * (middle * middle + 0.2 * edge * edge));
    }
    float area = spot.radius * spot.radius, fall = max(1.0 - dot(offset + 0.5, offset + 0.5) / area, 0.0);
    return fall * fall * 0.9549297 / area;
}
