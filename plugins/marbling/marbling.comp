// Bands of ink on water, combed by moving rods. marbling.c writes the rods at each step.
#include <motes/color.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    float ink; // Where across the tray it was poured, from 0 to 1.
};

struct Rod { vec2 place; vec2 velocity; };

#pragma motes grid Rod rods size=7

uniform float reach = 0.2; // [0.05, 0.5] How far from a rod the water follows it
uniform float bands = 9.0; // [1, 30]

// The water's velocity. Each rod drags a pair of eddies along. As the curl of a stream function, the
// flow neither gathers the ink nor thins it.
vec2 flow(vec2 place) {
    vec2 sum = vec2(0.0);
    for (int i = 0; i < rods_size.x; i++) {
        Rod rod = rods_cell(ivec3(i, 0, 0));
        vec2 away = (place - rod.place) / reach, across = vec2(-away.y, away.x);
        sum += (rod.velocity - 2.0 * dot(rod.velocity, across) * across) * exp(-dot(away, away));
    }
    return sum;
}

void spawn(inout Particle p) {
    vec2 share = random2();
    p.position = vec3(vec2(1.6, 0.9) * (2.0 * share - 1.0), 0.0);
    p.ink = share.x;
}

// By the midpoint rule.
void update(inout Particle p) {
    vec2 halfway = p.position.xy + 0.5 * sim.dt * flow(p.position.xy);
    p.position.xy += sim.dt * flow(halfway);
}

// From blue to gold across the tray, with a dark gap between bands.
vec4 shade(Particle p) {
    float band = 0.5 - 0.5 * cos(6.2831853 * bands * p.ink);
    return vec4(oklch(0.45 + 0.4 * band, 0.13, 0.68 + 0.55 * p.ink), 0.9 * band * band);
}
