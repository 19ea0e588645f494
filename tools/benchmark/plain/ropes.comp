// Ropes of 20 beads that hang from their first. A grid holds the links, which pull on their beads 40 times in a step.
struct Particle { vec3 position, velocity, start; float lightness; };
struct Link { uint upper, lower; float stretch; };
struct Pull { vec3 shift; };

#pragma motes dt 0.01
#pragma motes grid Link links size=count
#pragma motes grid Pull pulls size=count
#pragma motes passes fall (tighten follow forget)*40 settle

const float LENGTH = 0.1;

void spawn(inout Particle p) {
    p.position = vec3(0.001 * float(sim.id / 20u), -LENGTH * float(sim.id % 20u), 0.0);
    p.lightness = sign(float(sim.id % 20u));
}

void spawn(inout Link link) {
    link.lower = sim.id;
    link.upper = sim.id - min(sim.id % 20u, 1u);
}

void fall(inout Particle p) {
    p.start = p.position;
    p.position += sim.dt * (0.9 * p.velocity - vec3(0.0, 9.8 * sim.dt * p.lightness, 0.0));
}

void tighten(inout Link link) {
    if (link.upper == link.lower) return;
    Particle upper = motes_load(link.upper), lower = motes_load(link.lower);
    vec3 along = lower.position - upper.position;
    link.stretch = length(along) - LENGTH;
    vec3 shift = 0.9 * link.stretch * normalize(along) / (upper.lightness + lower.lightness);
    pulls_add(ivec3(link.upper, 0, 0), Pull(upper.lightness * shift));
    pulls_add(ivec3(link.lower, 0, 0), Pull(-lower.lightness * shift));
}

void follow(inout Particle p) { p.position += pulls_cell(ivec3(sim.id, 0, 0)).shift; }
void forget(inout Pull pull) { pull.shift = vec3(0.0); }
void settle(inout Particle p) { p.velocity = (p.position - p.start) / sim.dt; }
