// Flocking with no grid: every boid reads every other.
#include <motes/random.glsl>

struct Particle { vec3 position; vec3 velocity; float crowd; };

void spawn(inout Particle p) {
    p.position = random3();
    p.velocity = 0.1 * random_direction();
}

void update(inout Particle p) {
    float radius2 = pow(32.0 / (4.18879 * float(sim.count)), 2.0 / 3.0);
    vec3 steer = vec3(0.0);
    p.crowd = 0.0;
    for (uint id = 0u; id < sim.count; id++) {
        Particle other = motes_load(id);
        vec3 offset = other.position - p.position;
        offset -= round(offset);
        if (dot(offset, offset) >= radius2 || id == sim.id) continue;
        steer += other.velocity - p.velocity + offset - 1e-4 * offset / (dot(offset, offset) + 1e-6);
        p.crowd += 1.0;
    }
    p.velocity += 0.01 * steer * sim.dt;
    p.position = fract(p.position + p.velocity * sim.dt);
}
