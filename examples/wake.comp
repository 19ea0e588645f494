// Threads of smoke pass a rod, which sheds a vortex from each side in turn: Kármán's street. The vortices follow set
// paths, and the smoke follows the flow that they make.
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    float age; // Seconds since it entered.
};

struct Vortex {
    vec2 centre;
    float spin;
    float core; // Its radius.
};

uniform float spin = 0.6; // [0, 1.2]
uniform int threads = 60; // [2, 200]

const vec2 ROD = vec2(-1.4, 0.0);
const float RADIUS = 0.1, WIND = 0.5, INLET = -2.0, LIFE = 15.0;

#pragma motes grid Vortex vortices size=16
#pragma motes passes shed drift
#pragma motes default simulation.count = 4M
#pragma motes default camera.position = 0, 0, 2.4
#pragma motes default render.bloom = 0.02

// One starts each second. It gathers speed, swells and moves outward, and at last dies away.
void shed(inout Vortex v) {
    float age = mod(sim.time - float(sim.id), 16.0), side = sim.id % 2u == 0u ? 1.0 : -1.0;
    float x = 0.16 + 0.38 * (age - 0.6 * (1.0 - exp(-age / 0.6)));
    v.centre = ROD + vec2(x, side * (0.04 + 0.06 * x));
    v.spin = -side * spin * (0.055 + 0.025 * x) * smoothstep(0.0, 1.4, age) * smoothstep(0.0, 4.0, 16.0 - age);
    v.core = 0.09 + 0.075 * x;
}

vec2 flow(vec2 place) {
    vec2 sum = vec2(WIND, 0.0), from_rod = place - ROD;
    for (int i = 0; i < vortices_size.x; i++) {
        Vortex v = vortices_cell(ivec3(i, 0, 0));
        vec2 away = place - v.centre;
        sum += v.spin * vec2(-away.y, away.x) / (dot(away, away) + v.core * v.core);
    }
    // The rod turns it aside.
    float square = max(dot(from_rod, from_rod), RADIUS * RADIUS);
    return sum + RADIUS * RADIUS / square * (sum - 2.0 * dot(sum, from_rod) * from_rod / square);
}

// This particle's thread, from -1 to 1.
float lane() {
    return (float(sim.id % uint(max(threads, 1))) + 0.5) / float(max(threads, 1)) * 2.0 - 1.0;
}

void release(inout Particle p, float age) {
    p = Particle(vec3(INLET + WIND * age, 0.55 * lane() + 0.0005 * random_normal(), 0.0), age);
}

void spawn(inout Particle p) {
    release(p, LIFE * random1());
}

void drift(inout Particle p) {
    p.position.xy += sim.dt * flow(p.position.xy + 0.5 * sim.dt * flow(p.position.xy));
    p.age += sim.dt;
    if (p.age < LIFE) return;
    release(p, mod(p.age, LIFE));
    motes_jump();
}

// The threads that brush the rod are orange above and white below.
vec4 shade(Particle p) {
    float square = lane() * lane();
    vec3 color = mix(vec3(0.1, 0.45, 0.7), lane() > 0.0 ? vec3(3.0, 0.8, 0.2) : vec3(1.6, 1.9, 2.0), exp(-60.0 * square));
    return vec4(color, 0.9 * exp(-5.0 * square) * min(0.3 + 0.3 * p.age, 2.0) * smoothstep(0.0, 3.0, LIFE - p.age));
}
