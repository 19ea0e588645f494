// Coloured points in random order over the whole picture, for timing the rasteriser.
#include <motes/random.glsl>

struct Particle { vec3 position; vec3 color; };

uniform float crowded = 0.0; // [0, 1] The share that falls in the middle 10 by 10 of 1080 lines

void spawn(inout Particle p) {
    vec2 screen = 2.0 * random2() - 1.0;
    if (random1() < crowded) screen *= vec2(9.0 / 1920.0, 9.0 / 1080.0);
    vec3 eye = vec3(screen / vec2(sim.projection[0][0], sim.projection[1][1]), -1.0) * (4.0 + 0.2 * random1());
    p.position = (inverse(sim.view) * vec4(eye, 1.0)).xyz;
    p.color = 0.2 + 0.8 * random3();
}

void update(inout Particle p) {}
