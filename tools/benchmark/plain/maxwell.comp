// Light in a periodic cube, on Yee's grid. Each pass changes one field from its neighbours' other one.
struct Cell { vec3 electric, magnetic; };

uniform int side = 16;

#pragma motes grid Cell space size=side,side,side wrap
#pragma motes passes ampere faraday

const ivec3 X = ivec3(1, 0, 0), Y = ivec3(0, 1, 0), Z = ivec3(0, 0, 1);

// From the differences along each axis.
vec3 curl(vec3 x, vec3 y, vec3 z) { return vec3(y.z - z.y, z.x - x.z, x.y - y.x); }

void spawn(inout Cell c) { c.electric.z = sin(6.2831853 * sim.cell.x / 16.0); }

void ampere(inout Cell c) {
    c.electric += 0.5 * curl(c.magnetic - space_cell(sim.cell - X).magnetic, c.magnetic - space_cell(sim.cell - Y).magnetic,
                             c.magnetic - space_cell(sim.cell - Z).magnetic);
}

void faraday(inout Cell c) {
    c.magnetic -= 0.5 * curl(space_cell(sim.cell + X).electric - c.electric, space_cell(sim.cell + Y).electric - c.electric,
                             space_cell(sim.cell + Z).electric - c.electric);
}
