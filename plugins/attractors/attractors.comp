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
uniform int attractor_count = 3;            // [0, 16] How many of them pull
uniform float softening = 10.0;             // [0.1, 30] Weakens the pull close up
uniform vec3 origin = vec3(-0.6, 0.86, 0);  // [-4, 4] Where the emitter is
uniform float launch_speed = 0.01;          // [0, 0.05] On each axis, in units per tick
uniform float decay = 0.005;                // [0.0005, 0.02] Life lost in a tick
uniform float pace = 60.0;                  // [0, 240] Ticks per second
uniform vec3 bounds = vec3(4.0, 2.0, 2.0);  // [0.5, 8] A particle outside these starts again
uniform vec3 young = vec3(1.0, 0.42, 0.05); // [color]
uniform vec3 old = vec3(0.01, 0.22, 0.9);   // [color]

vec3 launch() {
    return launch_speed * pace * (2.0 * random3() - 1.0);
}

// They start on a warped disc, with age running round it, which folds up as it falls in.
void spawn(inout Particle p) {
    float age = random1(), angle = 6.2831853 * age;
    p.position = 0.55 * bounds * sqrt(random1()) * vec3(cos(angle), sin(angle), 0.3 * sin(2.0 * angle));
    p.velocity = 0.02 * launch();
    // Some ages are commoner than others, so pulses run along the stream for ever.
    p.life = 1.0 - age - 0.016 * sin(5.0 * angle);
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
        motes_jump(); // No trail or blur joins the two places.
        p.position = origin;
        p.velocity = launch();
        p.life = 1.0;
    }
}

// Dim when young, where they crowd together, and fading when old, so the stream has no blunt end.
vec4 shade(Particle p) {
    float alpha = p.life * (4.3 - 4.0 * p.life);
    if (decay * launch_speed * pace > 0.0) {
        // The young would fill a cone. Lighting only those that set off at certain velocities parts it into veils.
        float seconds = max(1.0 - p.life, 1e-4) / (decay * pace);
        vec3 start = (2.0 * (p.position - origin) / seconds - p.velocity) / (launch_speed * pace);
        float veil = pow(0.5 + 0.499 * sin(6.5 * start.x + 0.8 * sin(3.0 * start.z) + 22.0 * p.life), 40.0);
        alpha *= mix(1.0, 0.025 + 2.2 * veil, smoothstep(0.55, 0.78, p.life));
    }
    return vec4(mix(old, young, smoothstep(0.3, 0.9, p.life)), alpha);
}
