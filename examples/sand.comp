// Chladni's figures. A ringing plate throws its sand about, and the grains come to rest where the plate is still.
#include <motes/light.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
};

uniform vec2 mode = vec2(7.0, 3.0);            // [1, 12] Half waves along the plate and across it
uniform float shake = 0.25;                    // [0, 1] How hard the plate throws its grains
uniform vec3 sand = vec3(0.88, 0.78, 0.62);    // [color]
uniform vec3 metal = vec3(0.006, 0.016, 0.07); // [color]

#pragma motes default simulation.count = 1M
#pragma motes default camera.position = 0.5, 0.8, 0.92
#pragma motes default camera.target = 0.14, 0, 0.12
#pragma motes default camera.fov = 32
#pragma motes default render.look = solid
#pragma motes default render.sun = -1, 0.36, -0.1
#pragma motes default render.aperture = 0.016

// How far the plate swings at a place. It runs from -1 to 1 in x and z.
float swing(vec2 place) {
    vec2 along = cos(3.1415927 * mode * place.x), across = cos(3.1415927 * mode.yx * place.y);
    return 0.5 * dot(along, across);
}

// Sand heaps up where the plate is still.
float heap(vec2 place) {
    return 0.022 * exp(-swing(place) * swing(place) / 0.014);
}

void spawn(inout Particle p) {
    p.position.xz = 2.0 * random2() - 1.0;
}

// A grain takes a random hop, which is longer where the plate swings more.
void update(inout Particle p) {
    float strength = abs(swing(p.position.xz)), hop = shake * (0.05 + strength * (0.3 + 3.0 * strength));
    vec2 place = p.position.xz + hop * sqrt(sim.dt) * vec2(random_normal(), random_normal());
    p.position.xz = 1.0 - abs(mod(place + 1.0, 4.0) - 2.0); // It bounces off the rim.
    p.position.y = heap(p.position.xz) * fract(0.618034 * float(sim.id % 4096u));
}

void draw(Particle p) {
    float radius = (0.5 + 0.8 * pow(random1(), 3.0)) * inversesqrt(float(sim.count));
    motes_dot(p.position + vec3(0.0, radius, 0.0), radius, vec4(sand * (0.6 + 0.5 * random1()), 1.0));
    if (sim.id != 0u) return;
    const vec3 A = vec3(1.02, 0.0, 1.02), B = vec3(1.02, 0.0, -1.02);
    motes_triangle(A, B, -A, vec4(metal, 1.0));
    motes_triangle(A, -A, -B, vec4(metal, 1.0));
}

// Grains are lit partly as the side of their heap is, in a pool of low light.
vec3 light(motes_surface s) {
    vec2 at = s.position.xz, slope = (vec2(heap(at + vec2(0.001, 0.0)), heap(at + vec2(0.0, 0.001))) - heap(at)) / 0.001;
    if (s.position.y > 0.001) s.normal = normalize(0.45 * s.normal + normalize(vec3(-slope.x, 1.0, -slope.y)));
    float pool = exp(-2.2 * dot(at, at));
    return (0.12 + pool) * (sun_light(s, vec3(3.4, 2.6, 1.7), 0.15) + ambient_light(s, vec3(0.13, 0.17, 0.3), vec3(0.03)));
}
