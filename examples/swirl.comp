// A whole behaviour in one file. Run it, change a line, and save.
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    vec3 color;
};

uniform float spin = 0.6;   // [-3, 3] Radians per second, at a distance of one
uniform float ripple = 0.1; // [0, 0.5] How far the disc rises and falls

void spawn(inout Particle p) {
    float arm = floor(3.0 * random1()), reach = 1.6 * random1();
    float angle = 2.0944 * arm + 0.25 * random_normal();
    p.position = reach * vec3(cos(angle), 0.0, sin(angle));
    p.color = mix(vec3(1.0, 0.45, 0.1), vec3(0.1, 0.35, 1.0), reach / 1.6);
}

void update(inout Particle p) {
    float reach = length(p.position.xz), turn = spin * sim.dt / (0.3 + 0.7 * reach);
    p.position.xz *= mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
    p.position.y = ripple * sin(6.0 * reach - 6.2832 * motes_phase(0.25));
}
