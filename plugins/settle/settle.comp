// Discs on a sphere push apart until none overlap, which spaces them evenly. settle.c reads the
// greatest speed, to choose the time step and to know when to stop.
#include <motes/color.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    float overlap; // With all of its neighbours, in diameters.
};

struct Greatest { float speed; };

uniform float diameter;         // [0.002, 0.3] Fitted to the count

#pragma motes neighbours radius=diameter
#pragma motes grid Greatest greatest clear max=speed

const float STIFFNESS = 25.0; // Diameters a second, for each diameter of overlap.

void spawn(inout Particle p) {
    p.position = random_direction();
}

void update(inout Particle p) {
    vec3 push = vec3(0.0);
    p.overlap = 0.0;
    for_each_neighbour(n) {
        float apart = sqrt(n.distance2), overlap = 1.0 - apart / diameter;
        push -= overlap * n.offset / max(apart, 1e-9);
        p.overlap += overlap;
    }
    vec3 velocity = STIFFNESS * (push - dot(push, p.position) * p.position);
    greatest_add(ivec3(0), Greatest(length(velocity)));
    p.position = normalize(p.position + velocity * diameter * sim.dt);
}

float draw_radius(Particle p) {
    return 0.5 * diameter;
}

// Discs that are still squeezed are hot, on a scale that spans three powers of ten.
vec4 shade(Particle p) {
    float heat = clamp(1.0 + log(p.overlap + 1e-9) / log(1000.0), 0.0, 1.0);
    return vec4(mix(palette_ocean(0.6), palette_fire(0.35 + 0.5 * heat), smoothstep(0.0, 0.6, heat)), 1.0);
}
