// Chladni's figures. A ringing plate throws its sand about, and the grains come to rest where the plate is still.
#include <motes/light.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
};

uniform float pitch = 11.0; // [1, 24] Half waves from the middle of the plate to its rim
uniform int crossing = 7;   // [1, 12] Standing waves that cross each other
uniform float shake = 0.25; // [0, 1] How hard the plate throws its grains
uniform vec3 sand = vec3(0.9, 0.74, 0.52);     // [color]
uniform vec3 metal = vec3(0.001, 0.005, 0.02); // [color]

#pragma motes default simulation.count = 1M
#pragma motes default camera.position = 0, 1.64, 0.1
#pragma motes default camera.target = 0, 0, 0
#pragma motes default camera.fov = 32
#pragma motes default render.look = solid
#pragma motes default render.sun = -1, 0.35, 0.1

// How far the plate swings at a place. Its radius is 1.
float swing(vec2 place) {
    float sum = 0.0;
    for (int i = 0; i < crossing; i++) {
        float angle = 3.1415927 * float(i) / float(crossing);
        sum += cos(3.1415927 * pitch * dot(place, vec2(cos(angle), sin(angle))));
    }
    return 0.6 * sum * inversesqrt(float(crossing));
}

// Sand heaps up where the plate is still.
float heap(vec2 place) {
    float strength = swing(place);
    return 0.016 * exp(-strength * strength / 0.006);
}

void spawn(inout Particle p) {
    p.position.xz = sqrt(random1()) * normalize(random_direction().xy + 1e-9);
}

// A grain takes a random hop, which is longer where the plate swings more.
void update(inout Particle p) {
    float strength = abs(swing(p.position.xz)), hop = shake * (0.03 + min(strength * (0.3 + 9.0 * strength), 3.0));
    vec2 place = p.position.xz + hop * sqrt(sim.dt) * vec2(random_normal(), random_normal());
    if (length(place) < 1.0) p.position.xz = place; // The rim keeps it in.
    p.position.y = heap(p.position.xz) * fract(0.618034 * float(sim.id % 4096u));
}

void draw(Particle p) {
    float radius = (0.55 + 0.7 * pow(random1(), 4.0)) * inversesqrt(float(sim.count));
    motes_dot(p.position + vec3(0.0, radius, 0.0), radius, vec4(sand * (0.35 + 0.75 * random1()), 1.0));
    for (uint slice = sim.id; slice < 128u; slice += sim.count) {
        vec2 angles = 6.2831853 * vec2(slice, slice + 1u) / 128.0, x = 1.015 * cos(angles), z = 1.015 * sin(angles);
        motes_triangle(vec3(0.0), vec3(x[0], 0.0, z[0]), vec3(x[1], 0.0, z[1]), vec4(metal, 1.0));
    }
}

// Grains are lit partly as the side of their heap is, in a pool of low light.
vec3 light(motes_surface s) {
    vec2 at = s.position.xz, d = vec2(0.001, 0.0);
    if (s.position.y > 0.001) {
        vec2 slope = (vec2(heap(at + d), heap(at + d.yx)) - heap(at)) / d.x;
        s.normal = normalize(1.3 * s.normal + normalize(vec3(-slope.x, 1.0, -slope.y)));
    }
    vec3 daylight = sun_light(s, vec3(9.0, 7.2, 5.2), 0.0) + ambient_light(s, vec3(0.2, 0.17, 0.15), vec3(0.03));
    return daylight * (0.01 + exp(-3.5 * dot(at, at)));
}
