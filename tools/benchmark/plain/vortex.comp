// Lattice Boltzmann with 19 directions. A shear wave in a periodic cube dies away at a known rate.
struct Site { float share[19]; };

uniform int side = 16;
uniform float viscosity = 0.05;

#pragma motes grid Site fluid size=side,side,side wrap
#pragma motes passes collide

const ivec3 WAYS[19] = ivec3[](
    ivec3(0, 0, 0), ivec3(-1, 0, 0), ivec3(1, 0, 0), ivec3(0, -1, 0), ivec3(0, 1, 0), ivec3(0, 0, -1), ivec3(0, 0, 1),
    ivec3(-1, -1, 0), ivec3(1, -1, 0), ivec3(-1, 1, 0), ivec3(1, 1, 0), ivec3(-1, 0, -1), ivec3(1, 0, -1),
    ivec3(-1, 0, 1), ivec3(1, 0, 1), ivec3(0, -1, -1), ivec3(0, 1, -1), ivec3(0, -1, 1), ivec3(0, 1, 1));

float at_rest(int way, float density, vec3 flow) {
    float along = 3.0 * dot(vec3(WAYS[way]), flow);
    return density / (way == 0 ? 3.0 : way <= 6 ? 18.0 : 36.0) * (1.0 + along + 0.5 * along * along - 1.5 * dot(flow, flow));
}

void spawn(inout Site s) {
    vec3 flow = vec3(0.04 * sin(6.2831853 * sim.cell.y / 16.0), 0.0, 0.0);
    for (int way = 0; way < 19; way++) s.share[way] = at_rest(way, 1.0, flow);
}

void collide(inout Site s) {
    vec4 sum = vec4(0.0);
    for (int way = 0; way < 19; way++) {
        s.share[way] = fluid_cell(sim.cell - WAYS[way]).share[way];
        sum += s.share[way] * vec4(WAYS[way], 1.0);
    }
    for (int way = 0; way < 19; way++)
        s.share[way] = mix(s.share[way], at_rest(way, sum.w, sum.xyz / sum.w), 2.0 / (6.0 * viscosity + 1.0));
}
