// Molecular dynamics of atoms that attract from afar and repel up close, by Lennard-Jones'
// potential 4 (r^-12 - r^-6), in a box that wraps. Everything but `position` is in reduced units:
// an atom's mass, its diameter σ, the depth ε of the potential and Boltzmann's constant are all 1.
#include <motes/bounds.glsl>
#include <motes/color.glsl>
#include <motes/random.glsl>
#include <motes/vector.glsl>

struct Particle {
    vec3 position; // In world units, from -1 to 1.
    vec3 velocity;
    vec3 force;
    float energy; // Half the potential energy of each pair that it is in.
};

// Sums over all atoms, made afresh in each step. Energies are for one atom.
struct Totals {
    float potential, kinetic, temperature, pressure;
    uint limited; // the limits on force or speed have acted on some atoms, so energy is not conserved
};
// g(r): how crowded it is at some distance from an atom, where an ideal gas has 1.
struct Shell { float g; uint atoms; };

uniform float temperature = 0.55; // [0.05, 2.5] That the thermostat holds
uniform float density = 0.25;     // [0.01, 1.1] Atoms in a unit of volume
uniform float coupling = 0.3;     // [0, 5] The thermostat's friction. At 0, energy is conserved
uniform float cutoff = 3.0;       // [2, 4] Atoms further apart than this ignore each other
uniform float radius;             // The cutoff in world units

#define SHELLS 60 // From 0 to the cutoff.

#pragma motes neighbours radius=radius box=1.0 wrap
#pragma motes grid Totals total clear warn=limited
// Nothing is added to `g`. With a unit, the compiler can see that.
#pragma motes grid Shell pairs size=SHELLS clear unit=1
#pragma motes passes move push:still compare
#pragma motes dt 1/200

const float PI = 3.14159265;

// An atom's diameter in world units.
float sigma = pow(8.0 * density / float(sim.count), 1.0 / 3.0);
float thickness = cutoff / float(SHELLS);

vec3 thermal_velocity() {
    return sqrt(max(temperature, 0.0)) * vec3(random_normal(), random_normal(), random_normal());
}

// A face-centred cubic crystal, which has four atoms to a cube. Gaps are spread evenly through it.
void spawn(inout Particle p) {
    uint cubes = uint(ceil(pow(float(sim.count) / 4.0, 1.0 / 3.0) - 1e-4));
    uint gaps = max(4u * cubes * cubes * cubes, sim.count) - sim.count;
    uint site = sim.id + uint(float(gaps) * (float(sim.id) / float(sim.count))), cube = site / 4u;
    vec3 corner = vec3(cube % cubes, cube / cubes % cubes, cube / (cubes * cubes));
    vec3 face = 0.5 * vec3(site & 1u, site >> 1 & 1u, (site ^ site >> 1) & 1u);
    p.position = 2.0 * (corner + face + 0.25) / float(cubes) - 1.0;
    p.velocity = thermal_velocity();
}

// Langevin's thermostat, in the order BAOAB (Leimkuhler and Matthews, 2013): half a kick, half a
// drift, friction and noise, half a drift, and in `push` the other half of the kick.
void move(inout Particle p) {
    // The limit is far above any thermal speed. It lets overlapping atoms part without a blast.
    vec3 kicked = p.velocity + 0.5 * sim.dt * p.force, before = limit_length(kicked, 20.0);
    p.force = vec3(length(kicked) > 20.0); // The force is spent. This tells `push` if the limit acted.
    float kept = exp(-max(coupling, 0.0) * sim.dt);
    p.velocity = kept * before + sqrt(1.0 - kept * kept) * thermal_velocity();
    p.position = wrap(p.position + 0.5 * sim.dt * sigma * (before + p.velocity), vec3(1.0));
}

void push(inout Particle p) {
    float virial = 0.0, share = 1.0 / float(sim.count);
    bool limited = p.force.x != 0.0;
    p.force = vec3(0.0);
    p.energy = 0.0;
    for_each_neighbour(n) {
        float r2 = max(n.distance2 / (sigma * sigma), 0.5), inverse6 = 1.0 / (r2 * r2 * r2);
        limited = limited || r2 == 0.5;
        float repulsion = 24.0 * inverse6 * (2.0 * inverse6 - 1.0); // The force times the distance.
        p.force -= repulsion / (r2 * sigma) * n.offset;
        p.energy += 2.0 * inverse6 * (inverse6 - 1.0);
        virial += 0.5 * repulsion;
        pairs_add(ivec3(sqrt(r2) / thickness, 0, 0), Shell(0.0, 1u));
    }
    p.velocity += 0.5 * sim.dt * p.force;

    // What atoms beyond the search would add, if they were spread evenly.
    float reach = radius / sigma, inverse3 = 1.0 / (reach * reach * reach), inverse9 = inverse3 * inverse3 * inverse3;
    float tail_energy = 8.0 / 3.0 * PI * density * (inverse9 / 3.0 - inverse3);
    float tail_pressure = 16.0 / 3.0 * PI * density * density * (2.0 / 3.0 * inverse9 - inverse3);

    float speed2 = dot(p.velocity, p.velocity), pressure = density * (speed2 + virial) / 3.0;
    total_add(Totals(share * (p.energy + tail_energy), share * speed2 / 2.0, share * speed2 / 3.0,
                     share * (pressure + tail_pressure), uint(limited)));
}

// Holds the atoms that were found in a shell against those that an ideal gas would have there.
void compare(inout Shell s) {
    float inner = float(sim.id);
    float volume = 4.0 * PI * (inner * (inner + 1.0) + 1.0 / 3.0) * thickness * thickness * thickness;
    s.g = float(s.atoms) / (float(sim.count) * density * volume);
}

// Free atoms are amber. Those on a surface are pale, and the more tightly bound, the deeper the blue.
vec4 shade(Particle p) {
    vec3 bound = palette_ocean(1.2 + p.energy / 7.5);
    return vec4(mix(oklch(0.8, 0.16, 0.18), bound, smoothstep(0.8, 2.2, -p.energy)), 1.0);
}

// Vapour is drawn small, so that it hides little.
float draw_radius(Particle p) {
    return sigma * mix(0.15, 0.58, smoothstep(0.3, 2.5, abs(p.energy)));
}
