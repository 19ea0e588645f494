// A fountain. Change a line and save: the running particles follow the new rule.
#include <motes/random.glsl>

// What each particle remembers. Only `position` is required.
struct Particle {
    vec3 position;
    vec3 velocity;
    float age;
};

// Each uniform is a parameter, with a slider in the panel.
uniform float gravity = 2.0;              // [0, 8] How fast the drops fall
uniform float spread = 0.2;               // [0, 1] How wide the jet is
uniform float lifetime = 3.5;             // [0.5, 8] Seconds until a drop starts again
uniform vec3 tint = vec3(0.1, 0.45, 1.0); // [color]

const float FLOOR = -1.0;

void launch(inout Particle p) {
    p.position = vec3(0.0, FLOOR, 0.0);
    p.velocity = vec3(0.0, 2.7, 0.0) + 2.0 * spread * random_in_ball();
    p.age = 0.0;
}

// Runs once for each particle. Each starts part of the way through its flight.
void spawn(inout Particle p) {
    launch(p);
    p.age = lifetime * random1();
    p.position += p.age * (p.velocity - vec3(0.0, 0.5 * gravity * p.age, 0.0));
    p.position.y = max(p.position.y, FLOOR);
    p.velocity.y -= gravity * p.age;
}

// Runs for each particle in every step.
void update(inout Particle p) {
    p.age += sim.dt;
    if (p.age > lifetime) launch(p);

    p.velocity.y -= gravity * sim.dt;
    if (sim.pointer_down) p.velocity += 3.0 * (sim.pointer - p.position) * sim.dt;
    p.position += p.velocity * sim.dt;
    if (p.position.y < FLOOR) p.velocity.y = 0.4 * abs(p.velocity.y);
}

// Its colour, in linear light.
vec4 shade(Particle p) {
    return vec4(mix(vec3(1.0), tint, min(p.age, 1.0)), 1.0);
}
