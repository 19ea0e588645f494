// Ising's magnet at a temperature of 2, by Metropolis' rule. The black squares take a turn, and then the white.
#include <motes/random.glsl>

struct Site { int spin; };

uniform int side = 64;

#pragma motes grid Site magnet size=side,side wrap
#pragma motes passes flip*2

int spin_at(int right, int up) { return magnet_cell(sim.cell + ivec3(right, up, 0)).spin; }

void spawn(inout Site s) { s.spin = 1; }

void flip(inout Site s) {
    if ((sim.cell.x + sim.cell.y + sim.round) % 2u == 0u) return;
    int around = spin_at(-1, 0) + spin_at(1, 0) + spin_at(0, -1) + spin_at(0, 1);
    if (random1() < exp(-float(s.spin * around))) s.spin = -s.spin;
}
