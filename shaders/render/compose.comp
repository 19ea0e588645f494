// The finished picture: light and bloom through the tone curve, then markers, over the background.
layout(local_size_x = 16, local_size_y = 16) in;

struct Marker {
    vec4 place; // Centre and radius, in pixels.
    vec4 color;
};

layout(std430) restrict readonly buffer Markers { Marker markers[]; };
uniform sampler2D light;
uniform sampler2D blur;
layout(binding = 0) uniform restrict writeonly image2D picture;

uniform ivec2 size;
uniform float exposure, bloom;
uniform vec3 background;
uniform uint is_linear, is_cutout; // The format. With neither, it is opaque sRGB.
uniform uint has_depth;            // The canvas shows things that cover, and not a glow.
uniform uint is_translucent;
uniform uint filmic, transparent, marker_count;

float peak_of(vec3 c) {
    return max(c.r, max(c.g, c.b));
}

// Nearly straight until the strongest channel is close to 1, so folds stand out from haze. Light
// beyond that pales, as it does in a photograph, until it is white.
vec3 tone_map(vec3 c) {
    float peak = max(peak_of(c), 1e-6), over = max(peak - 0.6, 0.0);
    float level = peak * inversesqrt(1.0 + peak * peak);
    return level * mix(vec3(1.0), c / peak, exp(-0.22 * over * over / (over + 0.7)));
}

vec3 toned(vec3 c) {
    c = exposure * max(c, 0.0);
    return filmic != 0u ? tone_map(c) : c;
}

vec3 to_srgb(vec3 c) {
    c = clamp(c, 0.0, 1.0);
    return mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

// Programs blend 8-bit pictures without undoing sRGB. So a glow is encoded before it is divided by
// its alpha, or it would come out dim over black.
vec4 cut_out(vec4 c) {
    if (has_depth != 0u) return vec4(to_srgb(c.rgb / max(c.a, 1e-6)), c.a);
    vec3 encoded = to_srgb(c.rgb);
    float alpha = max(c.a, peak_of(encoded));
    return vec4(encoded / max(alpha, 1e-6), alpha);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, size))) return;

    vec2 centre = vec2(at) + 0.5;
    vec4 c = texelFetch(light, at, 0);
    vec3 halo = bloom > 0.0 ? bloom * textureLod(blur, centre / vec2(size), 0.0).rgb : vec3(0.0);
    // A translucent colour is toned before it is multiplied by its alpha, so that a cut-out laid over
    // the background matches the window. One that is brighter than white covers more, as a glow does.
    bool is_veil = is_translucent != 0u && is_linear == 0u;
    if (is_veil) c.a = max(c.a, min(exposure * peak_of(c.rgb), 1.0));
    // However bright a surface is, its edge in a cut-out covers no more than it does.
    bool is_edge = (is_veil || (is_cutout != 0u && has_depth != 0u)) && c.a > 0.0 && c.a < 1.0;
    c.rgb = is_edge ? mix(toned(halo), min(toned(c.rgb / c.a + halo), 1.0), c.a) : toned(c.rgb + halo);
    // Light that nothing opaque gives off hides as much of the background as it needs to show.
    if (is_linear == 0u || has_depth == 0u) c.a = max(c.a, min(peak_of(c.rgb), 1.0));
    for (uint i = 0u; i < marker_count; i++) {
        float beyond = distance(centre, markers[i].place.xy) - markers[i].place.z;
        float ring = clamp(max(0.0012 * float(size.y), 1.0) - abs(beyond), 0.0, 1.0);
        c = mix(c, vec4(markers[i].color.rgb, 1.0), max(ring, beyond < 0.0 ? 0.12 : 0.0));
    }
    // Less than a level of noise hides the bands in a faint glow. The bare background gets none.
    float noise = (0.98 * fract(dot(vec2(at), vec2(0.7548777, 0.5698403))) - 0.49) * min(1e4 * c.a, 1.0) / 255.0;
    if (transparent == 0u) c = vec4(c.rgb + (1.0 - c.a) * background, 1.0);
    if (is_linear != 0u) c = min(c, 65504.0);
    if (is_cutout != 0u) c = cut_out(c) + vec4(0.0, 0.0, 0.0, noise);
    if (is_linear == 0u && is_cutout == 0u) c.rgb = to_srgb(c.rgb) + noise;
    imageStore(picture, at, c);
}
