// Each particle of a random tree looks up its parent's parent, so the reads go all over memory.
#include <motes/random.glsl>

struct Particle { vec3 position; uint parent, grandparent; };

void spawn(inout Particle p) { p.parent = min(uint(random1() * sim.id), sim.id); }

void update(inout Particle p) { p.grandparent = motes_load(p.parent).parent; }
