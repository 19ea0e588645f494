// Finds 64 clusters by Lloyd's rule: each point joins the nearest centre, which moves to the mean of those that do.
#include <motes/random.glsl>

struct Particle { vec3 position; float gap2; };
struct Centre { vec3 place; };
struct Tally { vec3 sum; uint members; };

#pragma motes grid Centre centres size=64
#pragma motes grid Tally tallies size=64 clear
#pragma motes passes join move

vec3 corner(uint number) { return 0.5 * vec3(uvec3(number, number >> 2, number >> 4) & 3u) - 0.75; }

void spawn(inout Particle p) { p.position = corner(uint(64.0 * random1())) + 0.1 * random_direction(); }
void spawn(inout Centre c) { c.place = corner(sim.id) + 0.1; }

void join(inout Particle p) {
    int nearest = 0;
    p.gap2 = 1e9;
    for (int i = 0; i < 64; i++) {
        vec3 offset = centres_cell(ivec3(i, 0, 0)).place - p.position;
        if (dot(offset, offset) < p.gap2) nearest = i;
        p.gap2 = min(p.gap2, dot(offset, offset));
    }
    tallies_add(ivec3(nearest, 0, 0), Tally(p.position, 1u));
}

void move(inout Centre c) {
    Tally tally = tallies_cell(sim.cell);
    if (tally.members > 0u) c.place = tally.sum / tally.members;
}
