// Each cell of a periodic square takes the mean of itself and its four neighbours.
struct Cell { float warmth; };

uniform int side = 64;

#pragma motes grid Cell sheet size=side,side wrap
#pragma motes passes blur

float warmth_at(int right, int up) { return sheet_cell(sim.cell + ivec3(right, up, 0)).warmth; }

void spawn(inout Cell c) { c.warmth = sin(6.2831853 * (sim.cell.x % 64) / 64.0); }

void blur(inout Cell c) {
    c.warmth = (c.warmth + warmth_at(-1, 0) + warmth_at(1, 0) + warmth_at(0, -1) + warmth_at(0, 1)) / 5.0;
}
