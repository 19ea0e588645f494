// Every body pulls every other.
#include <motes/color.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    float mass;
    float tint; // From -1 for a young, blue star to 1 for an old, red one.
};

uniform float gravity = 1.0;    // [0, 4] The constant G
uniform float softening = 0.03; // [0, 0.2] The pull fades within this distance
uniform float sparkle = 0.9;    // [0, 2] How much stars differ in brightness

uniform float tolerance = 0.001; // [0, 0.01] The usual error of the pull, as a share of it; 0 is exact
uniform float energy_scale = 1.0; // Multiplies the energies: lower it if they are too large for a float

// Of the step just taken.
struct Energy {
    float total, kinetic, potential;
    uint left_out; // some bodies are not finite, and so have no energy to count
};

#pragma motes dt 1/120
#pragma motes far mass=mass softening=softening tolerance=tolerance
#pragma motes grid Energy energy clear warn=left_out
#pragma motes conserve mass
// Leapfrog: drift half a step, kick, and drift again. It is symplectic, so energy does not creep.
#pragma motes passes drift kick

// A spinning cloud, for when this file runs alone. nbody.c replaces it with something better.
void spawn(inout Particle p) {
    p.position = vec3(1.2, 0.3, 1.2) * random_in_ball();
    p.velocity = 0.75 * sqrt(max(gravity, 0.0)) * cross(vec3(0.0, 1.0, 0.0), p.position);
    p.mass = 1.0 / float(sim.count);
    p.tint = 1.0 - 1.7 * length(p.position);
}

void drift(inout Particle p) {
    p.position += 0.5 * sim.dt * p.velocity;
}

void count_energy(Particle p, vec3 velocity, float potential) {
    float half_mass = 0.5 * energy_scale * p.mass; // Each pair's potential comes twice.
    vec2 parts = half_mass * vec2(dot(velocity, velocity), potential);
    bool is_finite = all(lessThan(abs(p.position) + abs(velocity) + abs(p.mass), vec3(3e38)));
    energy_add(is_finite ? Energy(parts.x + parts.y, parts.x, parts.y, 0u) : Energy(0.0, 0.0, 0.0, 1u));
}

void kick(inout Particle p) {
    vec4 field = gravity * motes_far();
    count_energy(p, p.velocity + 0.5 * sim.dt * field.xyz, field.w);
    p.velocity += sim.dt * field.xyz;
    drift(p);
}

vec4 shade(Particle p) {
    float brightness = exp(sparkle * (random_normal() - 0.5 * sparkle)); // The mean is one.
    return vec4(palette_diverging(p.tint), brightness);
}
