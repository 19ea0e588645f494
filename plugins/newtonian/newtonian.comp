// Free flight in a box.
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    vec3 color;
};

uniform vec3 gravity = vec3(0.0);          // [-4, 4] Acceleration
uniform vec3 bounds = vec3(1.6, 1.0, 1.0); // [0.1, 4] Half the size of the box
uniform float restitution = 1.0;           // [0, 1] The speed that a bounce leaves
uniform float start_speed = 0.6;           // [0, 3] The fastest particle at the start
uniform float start_size = 0.15;           // [0, 1] The part of the box that they start in

void spawn(inout Particle p) {
    p.position = start_size * bounds * random_in_ball();
    // Most have about the same speed, so they spread as a shell that the walls then fold.
    vec3 heading = random_direction();
    p.velocity = start_speed * heading * (1.0 - pow(random1(), 12.0));
    p.color = pow(clamp(0.5 + 0.45 * heading + 0.1 * (random3() - 0.5), 0.01, 1.0), vec3(2.5));
}

// Mirrors one coordinate back between the walls, however many times it has crossed them.
void bounce(inout float x, inout float speed, float wall) {
    if (abs(x) <= wall) return;
    float crossings = floor((x + wall) / (2.0 * wall));
    float flip = mod(crossings, 2.0) == 0.0 ? 1.0 : -1.0;
    x = clamp(flip * (x - 2.0 * wall * crossings), -wall, wall);
    speed *= flip * (abs(crossings) > 1.0 && restitution != 1.0 ? pow(max(restitution, 1e-30), abs(crossings)) : restitution);
}

void update(inout Particle p) {
    p.velocity += gravity * sim.dt;
    p.position += p.velocity * sim.dt;
    vec3 walls = max(bounds, 1e-20);
    bounce(p.position.x, p.velocity.x, walls.x);
    bounce(p.position.y, p.velocity.y, walls.y);
    bounce(p.position.z, p.velocity.z, walls.z);
}
