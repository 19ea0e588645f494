// Particles stream from an emitter and swing round point masses.
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    float life; // From 1 down to 0.
};

const int MOST_ATTRACTORS = 16;

// attractors.c gives the default places and masses.
uniform vec4 attractors[MOST_ATTRACTORS];   // [-4, 4] The place and the mass of each
uniform int attractor_count = 2;            // [0, 16] How many of them pull
uniform float softening = 10.0;             // [0.1, 30] Weakens the pull close up
uniform vec3 origin = vec3(-2.0, 1.0, 0.0); // [-4, 4] Where the emitter is
uniform float launch_speed = 0.01;          // [0, 0.05] On each axis, in units per tick
uniform float decay = 0.005;                // [0.0005, 0.02] Life lost in a tick
uniform float pace = 60.0;                  // [0, 240] Ticks per second
uniform vec3 bounds = vec3(4.0, 2.0, 2.0);  // [0.5, 8] A particle outside these starts again
uniform vec3 young = vec3(0.0, 0.8, 0.2);   // [color]
uniform vec3 old = vec3(0.8, 0.0, 0.2);     // [color]

vec3 launch() {
    return launch_speed * pace * (2.0 * random3() - 1.0);
}

void spawn(inout Particle p) {
    p.position = bounds * random_in_ball();
    p.velocity = 0.2 * launch();
    p.life = 1.0 - random1();
}

void update(inout Particle p) {
    p.position += p.velocity * sim.dt;
    p.life -= decay * pace * sim.dt;

    vec3 pull = vec3(0.0);
    for (int i = 0; i < min(attractor_count, MOST_ATTRACTORS); i++) {
        vec3 d = attractors[i].xyz - p.position;
        float d2 = dot(d, d);
        // unit(d) / (d2 + softening) under one root. The tiny term makes it zero at d = 0.
        float soft = d2 + softening;
        pull += d * (attractors[i].w * inversesqrt(d2 * soft * soft + 1e-30));
    }
    p.velocity += pace * pace * sim.dt * pull;

    if (p.life <= 0.0 || any(greaterThan(abs(p.position), bounds))) {
        p.position = origin;
        p.velocity = launch();
        p.life = 1.0;
    }
}

vec4 shade(Particle p) {
    return vec4(mix(old, young, clamp(p.life, 0.0, 1.0)), 1.0);
}
