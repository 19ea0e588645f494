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
uniform float tail = 0.2;                   // [0, 0.4] Its length, in seconds of flight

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

// A boid's heading gives its colour, so each flock has its own, and a turn runs through it as a flash.
// They fade toward the sides of the box, where they wrap.
vec4 shade(Particle p) {
    vec3 way = unit(p.velocity);
    vec3 color = mix(vec3(0.02, 0.2, 1.0), vec3(0.03, 0.65, 0.85), smoothstep(-0.35, 0.35, way.x * way.y));
    float gold = smoothstep(0.2, 0.8, way.y - 0.5 * way.x);
    color = mix(color, vec3(1.6, 0.55, 0.1), gold) * (1.0 + 4.0 * gold * (1.0 - gold));
    vec2 room = smoothstep(0.0, 0.12, 1.0 - abs(p.position.xy / bounds.xy));
    float sparkle = 0.35 + 2.0 * pow(fract(0.618034 * float(sim.id % 4096u)), 4.0);
    return vec4(color, sparkle * (0.6 + min(p.crowd, 200.0) / 100.0) * max(room.x * room.y, 1e-3));
}

vec3 motes_tail(Particle p) {
    return -tail * p.velocity;
}
