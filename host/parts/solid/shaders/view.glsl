// For kernels that shade a picture from its depths. Places are in the camera's frame: x is to the
// right, y is down and z is the depth.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D colors;
uniform sampler2D depths;

uniform ivec2 size;
uniform float focal; // Pixels for one unit at a depth of one.
uniform float focus; // The depth of the camera's target, or for a lens the one that is sharp.

const float NOTHING = 1e30; // The depth of an empty pixel.
const float GOLDEN_ANGLE = 2.3999632;

float depth_at(ivec2 at) {
    return texelFetch(depths, clamp(at, ivec2(0), size - 1), 0).r;
}

vec4 color_at(ivec2 at) {
    return texelFetch(colors, clamp(at, ivec2(0), size - 1), 0);
}

vec3 place_of(ivec2 at, float depth) {
    return vec3((vec2(at) + 0.5 - 0.5 * vec2(size)) / focal, 1.0) * depth;
}

// From 0 to 1, and evenly spread over any few pixels.
float dither(ivec2 at) {
    return fract(dot(vec2(at), vec2(0.7548777, 0.5698403)));
}

vec2 heading(float angle) {
    return vec2(cos(angle), sin(angle));
}

// The matrix of a side view (see ../side_view.h) takes a place to its texture coordinates
// times z, and z, which is the depth from there.
vec3 seen_from(mat4 side, vec3 place) {
    vec3 seen = (side * vec4(place, 1.0)).xyz;
    return vec3(seen.xy / seen.z, seen.z);
}

float side_depth(sampler2D map, vec2 uv) {
    bool inside = uv == clamp(uv, 0.0, 0.9999);
    return inside ? texelFetch(map, ivec2(uv * vec2(textureSize(map, 0))), 0).r : NOTHING;
}
