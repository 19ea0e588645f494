// Reynolds' flocking, in a box that wraps on all sides.
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    float crowd; // How many neighbours it had.
};

uniform float radius;                       // [0.005, 0.3] How far a boid sees. Fitted to the count
uniform vec3 bounds = vec3(2.4, 1.35, 0.3); // [0.1, 4] Half the size of the box
uniform float max_speed;                    // [0, 2] Fitted to the count
uniform float separation_weight = 1.0;      // [0, 5] Away from neighbours, most from the nearest
uniform float alignment_weight = 1.0;       // [0, 8] Toward their mean velocity
uniform float cohesion_weight = 1.0;        // [0, 5] Toward their mean position
uniform float zeal = 0.5;                   // [0, 1] How much faster than the others each wants to go
uniform float stir = 1.0;                   // [-3, 3] How hard the pointer swirls them

#pragma motes neighbours radius=radius box=bounds wrap

vec3 unit(vec3 v) {
    return v * inversesqrt(dot(v, v) + 1e-30);
}

void spawn(inout Particle p) {
    p.position = bounds * (2.0 * random3() - 1.0);
    p.velocity = max_speed * random_direction();
}

void update(inout Particle p) {
    vec3 away = vec3(0.0), velocities = vec3(0.0), offsets = vec3(0.0);
    p.crowd = 0.0;
    for_each_neighbour(n) {
        away -= n.offset / (n.distance2 + 1e-12);
        velocities += n.particle.velocity;
        offsets += n.offset;
        p.crowd += 1.0;
    }

    // Each urge is a change of velocity. Separation is a sum, so a crowd always pushes back.
    vec3 steer = vec3(0.0);
    if (p.crowd > 0.0) {
        vec3 mean = velocities / p.crowd;
        steer += separation_weight * 0.016 * max_speed * radius * away;
        steer += alignment_weight * (mix(mean, max_speed * unit(mean), zeal) - p.velocity);
        steer += cohesion_weight * max_speed * offsets / (p.crowd * radius);
    }
    if (sim.pointer_down) {
        vec3 facing = transpose(sim.view)[2].xyz, round_it = cross(facing, p.position - sim.pointer);
        steer += stir * 12.0 * max_speed * unit(round_it) * exp(-6.0 * dot(round_it, round_it));
    }
    p.velocity += steer * min(1.8 * sim.dt, 1.0);

    float speed = length(p.velocity);
    if (speed > max_speed) p.velocity *= max_speed / speed;
    p.position += p.velocity * sim.dt;
    p.position -= 2.0 * bounds * round(p.position / (2.0 * bounds));
}

// Hue is heading, and the heart of a flock is brighter than its stragglers.
vec4 shade(Particle p) {
    vec3 heading = unit(p.velocity);
    vec3 color = 0.5 + 0.5 * mat3(0.9, -0.2, -0.7, -0.4, 0.8, -0.5, 0.1, 0.3, 0.4) * heading;
    return vec4(color * color * color, 0.5 + min(p.crowd, 200.0) / 80.0);
}
