// Ribbons. Each is a run of consecutive ids: the first follows a flow, and every other steps into the
// place of the one ahead. `draw` joins each particle to that one with two triangles.
#include <motes/color.glsl>
#include <motes/vector.glsl>

struct Particle {
    vec3 position;
    vec3 side;    // Across the ribbon.
    vec3 heading; // Along it.
};

uniform float speed = 1.0; // [0, 2]
uniform float width = 1.0; // [0.1, 5]
uniform float twist = 2.0; // [0, 10] Radians for each unit of length
uniform float hue = 0.67;  // [0, 1] Round the colour wheel
uniform float burn = 1.0;  // [0, 1] How white they turn where they gather

#pragma motes default camera.position = 2.3, 1.55, 2.4
#pragma motes default camera.target = 0, -0.08, 0

const uint LENGTH = 100u; // Particles in a ribbon.

// Aizawa's attractor, stood upright.
vec3 flow(vec3 position) {
    vec3 p = position.xzy + vec3(0.0, -0.08, 0.72);
    float rise = 0.6 + 0.95 * p.z - p.z * p.z * p.z / 3.0 - dot(p.xy, p.xy) * (1.0 + 0.25 * p.z);
    return vec3((p.z - 0.7) * p.xy + 2.0 * vec2(-p.y, p.x), rise + 0.1 * p.z * p.x * p.x * p.x).xzy;
}

void advance(inout Particle p, float seconds) {
    vec3 move = seconds * flow(p.position + 0.5 * seconds * flow(p.position));
    if (move == vec3(0.0)) return;
    p.position = limit_length(p.position + move, 3.0);
    p.heading = safe_normalize(move);
    vec3 normal = cross(p.heading, p.side);
    p.side = safe_normalize(cross(normal, p.heading) + twist * length(move) * normal);
}

// Random numbers that all the particles of a ribbon agree on.
vec3 of_ribbon(uint id) {
    return fract(float(id / LENGTH % 65536u) * vec3(0.8191725, 0.6710436, 0.5497005) + 0.37 * float(sim.seed % 1024u));
}

void spawn(inout Particle p) {
    p.position = 2.0 * of_ribbon(sim.id) - 1.0;
    p.side = vec3(0.0, 1.0, 0.0);
    for (int i = 0; i < 100; i++) advance(p, 0.08);
    for (uint i = sim.id % LENGTH; i < LENGTH; i++) advance(p, 1.0 / 60.0);
}

void update(inout Particle p) {
    if (sim.id % LENGTH == 0u)
        advance(p, min(speed * sim.dt, 0.1));
    else
        p = motes_load(sim.id - 1u);
}

// Half the ribbon's width, as a vector. It tapers to both ends, and more ribbons are narrower.
vec3 edge(Particle p, uint id) {
    float along = float(id % LENGTH) / float(LENGTH - 1u);
    return p.side * width * sqrt(4.0 * along * (1.0 - along)) * min(45.0 * pow(float(sim.count), -0.75), 0.1);
}

void draw(Particle p) {
    if (sim.id % LENGTH == 0u) return;
    Particle ahead = motes_load(sim.id - 1u);
    vec3 a = p.position, across_a = edge(p, sim.id), normal_a = cross(p.heading, p.side);
    vec3 b = ahead.position, across_b = edge(ahead, sim.id - 1u), normal_b = cross(ahead.heading, ahead.side);
    // One hue, which burns to white where threads gather.
    vec3 tint = max(oklch(0.62, 0.16, hue), 0.03);
    float gathered = burn * exp(-9.0 * length(a.xz)); // They all climb the axis.
    float alpha = 0.018 + 0.55 * pow(1.0 - float(sim.id % LENGTH) / float(LENGTH), 4.0);
    vec4 color = vec4(mix(tint, vec3(0.9, 1.0, 1.0), gathered), alpha * (1.0 + 6.0 * gathered));
    motes_triangle(a - across_a, a + across_a, b + across_b, color, color, color, normal_a, normal_a, normal_b);
    motes_triangle(a - across_a, b + across_b, b - across_b, color, color, color, normal_a, normal_b, normal_b);
}

// In the solid look they are satin, whose sheen has the ribbon's own colour. They fade into the dark below.
vec3 light(motes_surface s) {
    float sheen = pow(max(abs(dot(s.normal, normalize(s.to_sun + s.to_camera))), 1e-3), 30.0);
    float bright = 0.05 * s.occlusion + s.shadow * s.shadow * (0.16 * abs(dot(s.normal, s.to_sun)) + 3.0 * sheen);
    return (1.5 * s.color * s.color * bright + 0.5 * s.shadow * pow(sheen, 4.0)) * exp(1.6 * min(s.position.y - 0.9, 0.0));
}
