// Reynolds' flocking, in a box that wraps on all sides.
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    float crowd; // How many neighbours it had.
};

uniform float radius = 0.05;               // [0.005, 0.3] How far a boid sees
uniform vec3 bounds = vec3(2.0, 1.2, 0.5); // [0.2, 4] Half the size of the box
uniform float max_speed = 0.5;             // [0, 2]
uniform float separation_weight = 1.0;     // [0, 5] Away from neighbours, most from the nearest
uniform float alignment_weight = 1.0;      // [0, 5] Toward their mean velocity
uniform float cohesion_weight = 1.0;       // [0, 5] Toward their mean position
uniform float stir = 4.0;                  // [-10, 10] How hard the pointer swirls them

#pragma motes neighbours radius=radius box=bounds wrap

void spawn(inout Particle p) {
    p.position = bounds * (2.0 * random3() - 1.0);
    p.velocity = max_speed * random_direction();
}

void update(inout Particle p) {
    vec3 away = vec3(0.0), velocities = vec3(0.0), offsets = vec3(0.0);
    p.crowd = 0.0;
    for_each_neighbour(n) {
        away -= n.offset / (n.distance2 + 0.01 * radius * radius);
        velocities += n.particle.velocity;
        offsets += n.offset;
        p.crowd += 1.0;
    }

    vec3 steer = vec3(0.0);
    if (p.crowd > 0.0) {
        steer += separation_weight * 0.05 * max_speed * radius * away;
        steer += alignment_weight * 8.0 * (velocities / p.crowd - p.velocity);
        steer += cohesion_weight * 8.0 * max_speed / radius * offsets / p.crowd;
    }
    p.velocity += steer * sim.dt;

    float speed = length(p.velocity);
    if (speed > max_speed) p.velocity *= max_speed / speed;
    p.position += p.velocity * sim.dt;
    p.position -= 2.0 * bounds * round(p.position / (2.0 * bounds));
}

vec4 shade(Particle p) {
    vec3 heading = p.velocity / max(length(p.velocity), 1e-9);
    return vec4(pow(0.5 + 0.49 * heading, vec3(2.2)), 1.0);
}
