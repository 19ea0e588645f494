// A ring of masses, each on springs to the next and the last.
#include <motes/random.glsl>

struct Particle { vec3 position, velocity; };

void spawn(inout Particle p) { p.velocity = random_direction(); }

void update(inout Particle p) {
    vec3 between = motes_load((sim.id + 1u) % sim.count).position + motes_load((sim.id + sim.count - 1u) % sim.count).position;
    p.velocity += 100.0 * (between - 2.0 * p.position) * sim.dt;
    p.position += p.velocity * sim.dt;
}
