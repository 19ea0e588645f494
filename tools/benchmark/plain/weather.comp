// Each particle is a forecast of Lorenz's 1996 model, with 20 variables, taken forward by the midpoint rule.
#include <motes/random.glsl>

const int N = 20;

struct Particle { vec3 position; float wind[N]; };

#pragma motes dt 0.01

float[N] ahead(float from[N], float by[N], float time) {
    for (int i = 0; i < N; i++) from[i] += time * ((by[(i + 1) % N] - by[(i + N - 2) % N]) * by[(i + N - 1) % N] - by[i] + 8.0);
    return from;
}

void spawn(inout Particle p) {
    for (int i = 0; i < N; i++) p.wind[i] = 2.0 + 10.0 * (random1() - 0.5);
}

void update(inout Particle p) { p.wind = ahead(p.wind, ahead(p.wind, p.wind, 0.5 * sim.dt), sim.dt); }
