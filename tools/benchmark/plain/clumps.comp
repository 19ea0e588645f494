// Counts the neighbours of points that stay where they are: spread evenly, in a Plummer sphere, or in 64 drops.
// With MANY_FIELDS defined, each also carries 16 vectors that nothing reads.
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    float crowd;
#ifdef MANY_FIELDS
    vec3 luggage[16];
#endif
};

uniform int shape = 0;
uniform float reach = 0.1;

#pragma motes neighbours radius=reach box=1

void spawn(inout Particle p) {
    vec3 way = random_direction();
    uint drop = sim.id % 64u;
    if (shape == 0) p.position = 2.0 * random3() - 1.0;
    if (shape == 1) p.position = 0.1 * way * inversesqrt(pow(1e-6 + 0.98 * random1(), -2.0 / 3.0) - 1.0);
    if (shape == 2) p.position = 0.43 * (vec3(uvec3(drop, drop >> 2, drop >> 4) & 3u) - 1.5) + 0.04 * random_in_ball();
}

void update(inout Particle p) {
    p.crowd = 0.0;
    for_each_neighbour(n) p.crowd++;
}
