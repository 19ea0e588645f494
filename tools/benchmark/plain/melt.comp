// A Lennard-Jones crystal of 4 × side³ atoms melts, at a density of 0.8442 and from a temperature of 1.44.
#include <motes/bounds.glsl>
#include <motes/random.glsl>

struct Particle { vec3 position, velocity; float potential; };

uniform int side = 5;
uniform float half_width = 4.199;

#pragma motes neighbours radius=2.5 box=half_width wrap
#pragma motes dt 0.005

void spawn(inout Particle p) {
    const vec3 SITES[4] = vec3[](vec3(0.25), vec3(0.25, 0.75, 0.75), vec3(0.75, 0.25, 0.75), vec3(0.75, 0.75, 0.25));
    ivec3 cube = int(sim.id / 4u) / ivec3(1, side, side * side) % side;
    p.position = mix(vec3(-half_width), vec3(half_width), (vec3(cube) + SITES[sim.id % 4u]) / side);
    p.velocity = 1.2 * vec3(random_normal(), random_normal(), random_normal());
}

void update(inout Particle p) {
    vec4 sum = vec4(0.0);
    for_each_neighbour(n) {
        float near = 1.0 / n.distance2, sixth = near * near * near;
        sum += sixth * vec4(24.0 * near * (1.0 - 2.0 * sixth) * n.offset, 2.0 * (sixth - 1.0));
    }
    p.potential = sum.w;
    p.velocity += sim.dt * sum.xyz;
    p.position = wrap(p.position + sim.dt * p.velocity, vec3(half_width));
}
