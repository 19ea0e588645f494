// Particle life. Each species is drawn to some others and flees the rest. The feeling need not be
// mutual, so clusters chase, split and swallow each other.
#include <motes/bounds.glsl>
#include <motes/color.glsl>
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/vector.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    uint species;
};

// life.c fits `radius` and `bounds` to the count.
uniform uint matrix_seed = 5u;              // [0, 9999] Fixes who is drawn to whom
uniform int species_count = 6;              // [1, 12] At a reset
uniform float variety = 1.0;                // [0, 1] How strong the random likings are
uniform float kinship = 0.3;                // [-1, 1] Added to a species' liking for its own kind
uniform float chase = 0.0;                  // [-1, 1] Added to its liking for the next species
uniform float comfort = 60.0;               // [10, 200] In a larger crowd than this, likings weaken
uniform float core = 0.3;                   // [0.1, 0.7] Within this part of the radius, all repel
uniform float repulsion = 1.2;              // [0.5, 4] How hard they do
uniform float strength = 8.0;               // [0, 20] Of all forces, in radii per second squared
uniform float drag = 14.0;                  // [2, 40] How fast speed is lost, per second
uniform float hue = 0.0;                    // [0, 1] Of the first species
uniform float hue_range = 1.0;              // [-1, 1] How far round the colour wheel the others go
uniform float radius;                       // How far a particle feels
uniform vec3 bounds;                        // Half the size of the world, which is flat if z is 0

#pragma motes neighbours radius=radius box=bounds wrap

// The matrix. It is a function of the seed, and so the same on any machine.
float attraction(uint species, uint other) {
    float liking = variety * (2.0 * hash(ivec3(matrix_seed, species, other)) - 1.0);
    if (other == species) return liking + kinship;
    return other == (species + 1u) % uint(max(species_count, 1)) ? liking + chase : liking;
}

void spawn(inout Particle p) {
    p.position = bounds * (2.0 * random3() - 1.0);
    p.species = sim.id % uint(max(species_count, 1));
}

void update(inout Particle p) {
    vec3 push = vec3(0.0), pull = vec3(0.0);
    float crowd = 1.0;
    for_each_neighbour(n) {
        float q = sqrt(n.distance2) / radius;
        vec3 toward = n.offset / max(q, 1e-6);
        // A push within the core, and beyond it a pull that rises and falls to nothing at the radius.
        float hill = max(1.0 - abs(2.0 * q - 1.0 - core) / max(1.0 - core, 1e-6), 0.0);
        push -= max(1.0 - q / max(core, 1e-6), 0.0) * toward;
        pull += attraction(p.species, n.particle.species) * hill * toward;
        crowd += 1.0;
    }
    // Without a limit to the pull, creatures would shrink to dots as they grew.
    vec3 force = repulsion * push + min(comfort / crowd, 1.0) * pull;

    vec3 from_pointer = p.position - sim.pointer;
    if (sim.pointer_down && length(from_pointer) < 3.0 * radius)
        force += 30.0 * radius * safe_normalize(from_pointer);

    p.velocity = (p.velocity + strength * force * sim.dt) * exp(-drag * sim.dt);
    p.velocity = limit_length(p.velocity, 0.2 * radius / sim.dt);
    p.position = wrap(p.position + p.velocity * sim.dt, bounds);
}

vec4 shade(Particle p) {
    // The host shares a fixed light among all particles, and a close view holds few of them.
    float zoom = bounds.y * sim.projection[1][1] / max(-(sim.view * vec4(p.position, 1.0)).z, 0.1);
    float light = max(zoom * zoom, 1.0);
    return vec4(oklch(0.74, 0.19, hue + hue_range * float(p.species) / float(max(species_count, 1))), light);
}

float draw_radius(Particle p) {
    return 0.04 * radius;
}
