// Every body pulls every other.
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    float mass;
    float tint; // From -1 for a young, blue star to 1 for an old, yellow one.
};

uniform float gravity = 1.0;    // [0, 4] The constant G
uniform float softening = 0.03; // [0, 0.2] The pull fades within this distance
uniform float sparkle = 0.9;    // [0, 2] How much stars differ in brightness

uniform float tolerance = 0.001; // [0, 0.01] The usual error of the pull, as a share of it; 0 is exact
uniform float energy_scale = 1.0; // Multiplies the energies: lower it if they are too large for a float

uniform bool discs = true;              // Two disc galaxies, or else one Plummer sphere
uniform float size = 0.24;              // [0.1, 1] The radius of the core of each
uniform float start_speed = 1.0;        // [0, 1.5] Multiplies every speed: below 1 they collapse
uniform float miss = 0.72;              // [-1, 1] 0 sends the discs head on, and 1 round each other
uniform vec2 tilts = vec2(10.0, 50.0);  // [-180, 180] Of each disc to their orbit, in degrees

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

// The formulas for the first bodies take G, the total mass and the radius of the core as one.

// A star of Plummer's sphere, drawn as by Aarseth, Henon and Wielen (1974). The outermost 1% of the
// mass, which reaches to infinity, is left out.
void sphere_star(inout Particle p) {
    float radius = inversesqrt(pow(0.99 * (1.0 - random1()), -2.0 / 3.0) - 1.0);
    float part = 0.5; // Of the speed of escape. Each try has a chance of 0.43.
    for (int i = 0; i < 32; i++) {
        vec2 u = random2();
        if (0.1 * u.y <= u.x * u.x * pow(1.0 - u.x * u.x, 3.5)) part = u.x;
    }
    p.position = radius * random_direction();
    p.velocity = part * sqrt(2.0 / length(vec2(radius, 1.0))) * random_direction();
    p.tint = 0.75 - 1.5 * pow(1.0 - random1(), 3.0);
}

// A star of Kuzmin's disc. In its plane it pulls just as Plummer's sphere does, so one speed gives a
// circular orbit in any mixture of the two.
void disc_star(inout Particle p) {
    float radius = sqrt(max(pow(1.0 - 0.68 * random1(), -2.0) - 1.0, 0.0)), angle = 6.2831853 * random1();
    vec3 jitter = vec3(random_normal(), random_normal(), random_normal());
    p.position = vec3(radius * cos(angle), 0.03 * random_normal(), radius * sin(angle));
    p.velocity = radius * pow(radius * radius + 1.0, -0.75) * vec3(sin(angle), 0.0, -cos(angle));
    p.velocity += 0.035 / length(vec2(radius, 1.0)) * jitter;
    p.tint = 0.9 - 2.0 * tanh(0.55 * radius) + 0.15 * random_normal();
}

void rescale(inout Particle p, float radius, float mass) {
    p.position *= radius;
    p.velocity *= sqrt(mass / radius);
}

// Even ids make one galaxy and odd ids the other. A quarter of each one's bodies are a round halo,
// which holds three quarters of its mass, and without which the disc would break into lumps.
void galaxy_star(inout Particle p, float core) {
    bool is_odd = sim.id % 2u == 1u, in_halo = sim.id / 2u % 4u == 0u;
    if (in_halo) sphere_star(p);
    else disc_star(p);
    p.mass = in_halo ? 3.0 : 1.0 / 3.0;
    rescale(p, core, 0.5);

    float tilt = radians(is_odd ? tilts.y : tilts.x);
    mat2 tip = mat2(cos(tilt), sin(tilt), -sin(tilt), cos(tilt));
    p.position.yz = tip * p.position.yz;
    p.velocity.yz = tip * p.velocity.yz;

    // They start at the speed of a circular orbit, but aimed to pass close by.
    float side = is_odd ? 0.5 : -0.5, apart = 12.0 * core, across = clamp(miss, -1.0, 1.0);
    p.position.x += side * apart;
    p.velocity -= side * inversesqrt(apart) * vec3(sqrt(1.0 - across * across), 0.0, across);
}

void spawn(inout Particle p) {
    float core = max(size, 1e-6);
    if (discs) {
        galaxy_star(p, core);
    } else {
        sphere_star(p);
        rescale(p, core, 1.0);
        p.mass = 1.0;
    }
    p.velocity *= abs(start_speed) * sqrt(max(gravity, 0.0));
    p.mass /= float(sim.count);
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

// The heavy bodies of a halo are mostly dark matter. A few stars outshine all the others.
vec4 shade(Particle p) {
    float brightness = exp(sparkle * (random_normal() - 0.5 * sparkle)); // The mean is one.
    if (discs && abs(p.mass * float(sim.count) - 3.0) < 1e-4) brightness = 0.02 + 1.5 * exp(-2.5 * length(p.position));
    if (random1() * float(sim.count) < 1500.0) brightness = max(brightness, sparkle * pow(random1(), 4.0) * float(sim.count) / 3000.0);
    float age = smoothstep(-0.9, 0.8, p.tint); // Old stars crowd into a bright bulge.
    return vec4(mix(vec3(0.1, 0.28, 1.0), vec3(1.0, 0.6, 0.28), age), brightness * (0.9 + 5.0 * smoothstep(0.45, 1.1, p.tint)));
}
