// Rings of ink on water, combed by moving rods. marbling.c writes the rods at each step.
#include <motes/noise.glsl>

struct Particle {
    vec3 position;
    float ink; // How far out from the middle it was poured, from 0 to 1.
};

struct Rod { vec2 place; vec2 velocity; };

#pragma motes grid Rod rods size=7
#pragma motes post print
#pragma motes default render.bloom = 0
#pragma motes default render.tone = none

uniform float reach = 0.32; // [0.05, 0.5] How far from a rod the water follows it
uniform float spin = 0.0;   // [-3, 3] Rods that turn wind the ink into spirals
uniform float bands = 22.0; // [1, 60]

// The water's velocity. Each rod drags a pair of eddies along. As the curl of a stream function, the
// flow neither gathers the ink nor thins it.
vec2 flow(vec2 place) {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < rods_size.x; i++) {
        Rod rod = rods_cell(ivec3(i, 0, 0));
        vec2 away = (place - rod.place) / reach, across = vec2(-away.y, away.x);
        sum += (rod.velocity - 2.0 * dot(rod.velocity, across) * across + spin * across) * exp(-dot(away, away));
    }
    return sum;
}

// A sunflower's spiral fills the pool more evenly than chance would.
void spawn(inout Particle p) {
    float angle = 6.2831853 * float(sim.id * 2654435769u) / 4294967296.0;
    p.ink = sqrt((float(sim.id) + 0.5) / float(sim.count));
    p.position = vec3(vec2(0.95, 0.6) * p.ink * vec2(cos(angle), sin(angle)), 0.0);
}

// By the midpoint rule.
void update(inout Particle p) {
    vec2 halfway = p.position.xy + 0.5 * sim.dt * flow(p.position.xy);
    p.position.xy += sim.dt * flow(halfway);
}

// What the ink takes out of each colour. Each ring is darkest at its rim, and is ruled with finer ones. They are indigo,
// and darker outward, round a heart of vermilion.
vec4 shade(Particle p) {
    float ring = bands * p.ink + 0.9 * noise(vec3(0.4 * bands * p.ink, 0.5, 0.5)), chance = hash(ivec3(ring, 0, 0));
    bool is_heart = floor(ring) < 0.25 * bands;
    vec3 ink = is_heart ? vec3(0.12, 1.3, 2.1) : mix(vec3(2.6, 1.8, 1.1), vec3(2.5, 1.2, 0.8), chance);
    float within = fract(ring) / (0.8 + 0.14 * hash(ivec3(ring, 1, 0)));
    float rules = smoothstep(0.2, 0.9, sin(6.2831853 * 4.0 * within));
    float strength = is_heart ? 1.0 : 0.22 + 1.5 * smoothstep(0.3, 0.95, floor(ring) / bands) * (0.6 + 0.6 * chance);
    float zoom = sim.projection[1][1] / (sim.view * vec4(p.position, 1.0)).z; // Ink is as dark from near as from far.
    return vec4(ink, within < 1.0 ? 3.6 * zoom * zoom * strength * (0.3 + within * within + 0.3 * rules) : 0.0);
}

// As paper that is laid on the water takes up the ink, which settles in its grain.
vec4 print(vec2 uv) {
    vec2 place = uv * vec2(sim.resolution.x / sim.resolution.y, 1.0);
    float grain = noise(vec3(380.0 * place, 0.5)) + 0.6 * noise(vec3(130.0 * place, 1.5)) + 0.5 * noise(vec3(9.0 * place, 2.5));
    return vec4(vec3(0.88, 0.84, 0.75) * exp(-(motes_picture(uv).rgb + 0.03) * (1.0 + 0.22 * grain)), 1.0);
}
