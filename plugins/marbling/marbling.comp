// Bands of ink on water, combed by moving rods. marbling.c writes the rods at each step.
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

// From indigo to vermilion across the tray. Each band has a dark gap on one side, and a vein of cream on the other.
vec4 shade(Particle p) {
    float within = fract(bands * p.ink), vein = smoothstep(0.72, 0.8, within);
    vec3 ink = mix(vec3(0.01, 0.1, 0.6), vec3(0.02, 0.55, 0.6), smoothstep(0.15, 0.45, p.ink));
    ink = mix(ink, vec3(1.3, 0.2, 0.03), step(0.55, floor(bands * p.ink) / bands));
    return vec4(mix(ink * within * 2.0, vec3(4.2, 3.7, 2.8), vein), 1.5 * smoothstep(0.1, 0.2, within));
}
