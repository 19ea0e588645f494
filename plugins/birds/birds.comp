// A flock as in `boids`, with the same fields, drawn as birds of four triangles.
#include <motes/bounds.glsl>
#include <motes/color.glsl>
#include <motes/random.glsl>
#include <motes/shapes.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    float crowd; // How many neighbours it had.
};

uniform float radius;                       // [0.005, 0.5] How far a bird sees. Fitted to the count
uniform vec3 bounds = vec3(3.2, 1.7, 1.0);  // [0.1, 4] Half the size of the box
uniform float max_speed;                    // [0, 2] Fitted to the count
uniform float separation_weight = 1.0;      // [0, 5] Away from neighbours, most from the nearest
uniform float alignment_weight = 1.0;       // [0, 8] Toward their mean heading
uniform float cohesion_weight = 1.0;        // [0, 5] Toward their mean position
uniform float wingspan = 0.5;               // [0.1, 1.5] As a share of how far a bird sees
uniform float wingbeats = 3.0;              // [0, 10] In each second
uniform vec3 plumage = vec3(1.5, 1.4, 1.3); // [color] Wing tips are tinted by their heading

#pragma motes neighbours radius=radius box=bounds wrap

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
    vec3 mean = (velocities + p.velocity) / (p.crowd + 1.0);
    vec3 steer = separation_weight * 0.016 * max_speed * radius * away;
    steer += alignment_weight * (0.5 * (mean + max_speed * safe_normalize(mean)) - p.velocity);
    steer += cohesion_weight * max_speed * offsets / max(p.crowd * radius, 1e-6);
    steer.y -= 0.1 * p.velocity.y; // They prefer level flight.
    p.velocity = limit_length(p.velocity + steer * min(1.8 * sim.dt, 1.0), max_speed);
    p.position = wrap(p.position + p.velocity * sim.dt, bounds);
}

void draw(Particle p) {
    // A bird shrinks away at the front and back of the box, so that it does not vanish at once.
    float size = 0.5 * wingspan * radius * smoothstep(0.0, 0.1, bounds.z - abs(p.position.z));
    mat3 frame = size * frame_along(p.velocity);
    vec3 at = p.position, side = frame[0], up = frame[1], ahead = frame[2], tail = at - 0.6 * ahead;
    vec3 heading = safe_normalize(p.velocity);
    vec4 feather = vec4(plumage, 1.0), tip = vec4(plumage * oklch(0.6, 0.2, 0.93 + 0.22 * heading.x), 1.0);

    motes_triangle(at + 0.55 * ahead, tail, at - 0.2 * up, feather);
    motes_triangle(at + 0.55 * ahead, tail - 0.13 * side, tail + 0.13 * side, feather);
    float lift = 0.8 * sin(6.2831853 * (motes_phase(wingbeats) + random1()));
    for (int wing = -1; wing <= 1; wing += 2) {
        vec3 reach = float(wing) * cos(lift) * side + sin(lift) * up - 0.25 * ahead;
        motes_triangle(at + 0.3 * ahead, at - 0.2 * ahead, at + reach, feather, feather, tip);
    }
}
