// Shades the skin as a liquid in a studio. Light is mirrored, or is bent and then tinted by as much
// liquid as it passes through. Pale liquid, such as foam, snow or milk, scatters it instead.
#include <solid/view.glsl>
#include "radius.glsl"

uniform sampler2D sun_depths;
uniform sampler2D back_depths;
layout(binding = 0, rgba16f) uniform restrict writeonly image2D result;

uniform mat4 sun, back;
uniform float sun_width;
uniform vec3 up, to_sun;
uniform vec3 background;
uniform float clarity, shadow, smoothing;

const float INDEX = 1.333; // Water's index of refraction.

float lamp(vec3 ray, vec3 towards, float width) {
    return 1.0 - smoothstep(0.6 * width, 1.3 * width, distance(ray, normalize(towards)));
}

// What a ray finds: a dark floor, a dim sky with banks of bright cloud, and three lamps. Their edges are
// what shows the shape of a liquid.
vec3 studio(vec3 ray) {
    float height = dot(ray, up);
    vec3 wavy = 5.0 * ray + 1.2 * sin(7.0 * ray.yzx);
    float cloud = pow(max(sin(9.0 * height + wavy.x) * sin(wavy.z + 1.0), 1e-3), 3.0) * smoothstep(0.3, 0.6, height);
    vec3 sky = mix(vec3(0.1, 0.17, 0.22), vec3(0.015, 0.04, 0.08), sqrt(max(height, 0.0))) + vec3(5.0, 5.0, 4.7) * cloud;
    vec3 ground = background + vec3(0.01, 0.02, 0.025);
    vec3 light = mix(ground, sky, smoothstep(-0.1, 0.1, height));
    light += vec3(90.0, 82.0, 70.0) * lamp(ray, to_sun, 0.09);
    // The lamp that level water mirrors is in many small pieces, so that it glitters.
    vec3 pieces = sin(70.0 * ray + 2.0 * sin(43.0 * ray.zxy));
    light += vec3(30.0, 29.0, 26.0) * lamp(ray, vec3(0.3, -0.75, 0.6), 0.16) * smoothstep(0.55, 0.9, pieces.x * pieces.y);
    return light + vec3(5.0, 7.0, 9.0) * lamp(ray, vec3(-0.9, -0.25, 0.35), 0.16);
}

// How the skin runs from one pixel to the next. At an outline, only the near side counts.
vec3 tangent(ivec2 at, vec3 place, ivec2 step) {
    vec3 ahead = place_of(at + step, min(depth_at(at + step), 2.0 * place.z)) - place;
    vec3 behind = place - place_of(at - step, min(depth_at(at - step), 2.0 * place.z));
    if (abs(ahead.z - behind.z) < 4.0 * place.z / focal) return ahead + behind;
    return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

// How far under the sunlit skin a place is. It is negative in the open.
float below_skin(vec3 place, vec2 shift) {
    vec3 seen = seen_from(sun, place);
    return seen.z - side_depth(sun_depths, seen.xy + shift);
}

// The liquid is taken to be wherever the sun and a view from behind both see its skin in front.
// Returns the length of the ray that is in it, and the sunlight that it scatters back on the way.
float march(vec3 place, vec3 ray, vec3 absorption, float radius, out vec3 glow) {
    const int STEPS = 24;
    float thickness = 0.0, start = 0.0, reach = min(4.0 * clarity, sun_width);
    glow = vec3(0.0);
    for (int i = 1; i <= STEPS; i++) {
        float end = reach * float(i * i) / float(STEPS * STEPS);
        vec3 point = place + 0.5 * (start + end) * ray, seen = seen_from(back, point);
        float sunk = below_skin(point, vec2(0.0)), edge = radius + end - start;
        float inside = smoothstep(-edge, edge, min(sunk, seen.z - side_depth(back_depths, seen.xy)));
        glow += inside * (end - start) / clarity * exp(-absorption * (thickness + 0.5 * max(sunk, 0.0)));
        thickness += inside * (end - start);
        start = end;
    }
    return thickness + 0.15 * clarity;
}

float sunlight(vec3 place, float radius, float jitter) {
    float hidden = 0.0, blur = 0.004 + radius / sun_width;
    for (int i = 0; i < 8; i++) {
        vec2 shift = blur * sqrt((float(i) + 0.5) / 8.0) * heading(6.2831853 * jitter + GOLDEN_ANGLE * float(i));
        hidden += smoothstep(1.5, 5.0, below_skin(place, shift) / (blur * sun_width));
    }
    return 1.0 - shadow * hidden / 8.0;
}

vec3 shade(ivec2 at, float depth, vec3 color) {
    vec3 place = place_of(at, depth), ray = normalize(place);
    vec3 normal = normalize(cross(tangent(at, place, ivec2(0, 1)), tangent(at, place, ivec2(1, 0))));
    float radius = typical_radius(), sunny = sunlight(place, radius, dither(at));

    // The hue is what is left of white light after passing through a depth of `clarity`.
    float peak = max(max(color.r, color.g), max(color.b, 1e-4));
    vec3 hue = max((color + 0.003) / (peak + 0.003), 0.02), absorption = (0.15 - 0.2 * log(min(peak + 0.003, 1.0)) - log(hue)) / clarity, glow;
    vec3 bent = refract(ray, normal, 1.0 / INDEX);
    float thickness = march(place, bent, absorption, radius, glow);
    // Leaving by the far side bends it as much again, as a lens does.
    vec3 beyond = normalize(2.0 * bent - ray);
    vec3 through = (0.5 * background + 0.6 * min(studio(beyond), 3.0)) * exp(-absorption * thickness);
    vec3 clear = through + 0.5 * sqrt(peak) * mix(hue, vec3(1.0), 0.1) * glow;

    float facing = max(0.75 * dot(normal, to_sun) + 0.25, 0.0);
    vec3 matt = color * (0.3 + 0.2 * dot(normal, up) + 1.2 * facing * sunny);
    float paleness = smoothstep(0.06, 0.3, min(color.r, min(color.g, color.b)));
    float mirrored = 0.025 + 0.975 * pow(1.0 - clamp(-dot(ray, normal), 0.0, 1.0), 5.0);
    return mix(mix(clear, matt, paleness), studio(reflect(ray, normal)) * sunny, min(mirrored, 0.6) * (1.0 - 0.7 * paleness));
}

// At one tap of a spiral that runs outward from a pixel.
float covered_at(ivec2 at, float reach, int tap, int taps) {
    vec2 offset = reach * sqrt((float(tap) + 0.5) / float(taps)) * heading(GOLDEN_ANGLE * float(tap));
    return textureLod(colors, (vec2(at) + 0.5 + offset) / vec2(size), 0.0).a;
}

// Spheres leave an outline bumpy. This blurs what is covered, and keeps the part that is well inside.
float smooth_outline(ivec2 at, float depth) {
    const int TAPS = 32, RIM = 5;
    float reach = 2.2 * smoothing * typical_radius() * focal / depth, covered = 0.0;
    for (int i = TAPS - RIM; i < TAPS; i++) covered += covered_at(at, reach, i, TAPS);
    if (covered > float(RIM) - 0.01) return 1.0; // Most pixels are far from the outline.
    for (int i = 0; i < TAPS - RIM; i++) covered += covered_at(at, reach, i, TAPS);
    // A lone drop covers too little to have an inside, and stays as it is.
    float share = covered / float(TAPS), blur = min(0.5 / reach + 0.02, 0.1);
    return reach < 1.0 ? 1.0 : max(smoothstep(0.6 - blur, 0.6 + blur, share), 1.0 - smoothstep(0.3, 0.36, share));
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    float depth = depth_at(at);
    vec4 color = color_at(at);
    // A loop, since llvmpipe would do the work of an `if` even when it is false.
    for (bool due = depth < NOTHING; due; due = false)
        color = vec4(shade(at, depth, color.rgb / color.a), 1.0) * min(color.a, smooth_outline(at, depth));
    imageStore(result, at, color);
}
