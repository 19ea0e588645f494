// Differential growth. A ring of linked knots pushes itself apart, and a link that has room divides,
// so the ring folds until it fills its dish. motes_child ties each new knot in.
#include <motes/color.glsl>
#include <motes/noise.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    uint before, after; // The ids of the knots on either side.
    float born;         // Seconds.
    float crowd;        // How hard others press on it.
};

uniform float gap = 0.07;   // [0.008, 0.1] Between folds
uniform float growth = 1.2; // [0, 4] Divisions of a free link, per second
uniform float patches = 2.5; // [0, 8] How finely good and poor ground alternate
uniform float dish = 1.5;   // [0.3, 2] Its radius
uniform float width = 0.2;  // [0.01, 0.5] Of the line, in gaps
uniform float ridges = 0.0; // [0, 12] Pulses of light in a second, which leave growth lines in a trail
uniform float hue = 0.95;   // [0, 1] Of the oldest knots

#define FIRST 48
#pragma motes births alive=FIRST
#pragma motes neighbours radius=gap box=2.0
#pragma motes passes relax*3 divide tie_after tie_before

void spawn(inout Particle p) {
    float angle = 6.2831853 * float(sim.id) / float(FIRST);
    p.position = vec3(cos(angle), sin(angle), 0.0) * gap * (2.5 + 0.1 * random1());
    p.before = (sim.id + uint(FIRST) - 1u) % uint(FIRST);
    p.after = (sim.id + 1u) % uint(FIRST);
}

void relax(inout Particle p) {
    vec3 push = vec3(0.0);
    p.crowd = 0.0;
    for_each_neighbour(n) {
        float apart = sqrt(n.distance2), overlap = 1.0 - apart / gap;
        push -= n.offset * overlap / max(apart, 1e-6);
        p.crowd += overlap;
    }
    vec3 middle = 0.5 * (motes_load(p.before).position + motes_load(p.after).position);
    p.position += 0.45 * (middle - p.position) + 0.1 * gap * push;
    p.position *= min(dish / length(p.position), 1.0);
}

void divide(inout Particle p) {
    vec3 next = motes_load(p.after).position;
    float rate = growth * (1.0 - smoothstep(1.8, 2.8, p.crowd)) * max(1.0 + 1.5 * noise(patches * p.position), 0.1);
    if (random1() < rate * sim.dt || distance(p.position, next) > 0.6 * gap)
        motes_emit(Particle(0.5 * (p.position + next) + vec3(0.02 * gap * (random2() - 0.5), 0.0), sim.id, p.after, sim.time, 0.0));
}

// A child that found no room has no id, and the link stays as it was.
void tie_after(inout Particle p) {
    if (motes_child(0u) != ~0u) p.after = motes_child(0u);
}

void tie_before(inout Particle p) {
    uint between = motes_load(p.before).after;
    if (between != sim.id) p.before = between;
}

// Each knot draws a parabola between the middles of its two links, so the line has no corners.
void draw(Particle p) {
    float age = 1.0 - exp(0.15 * (p.born - sim.time)), outward = length(p.position) / dish;
    vec4 color = vec4(oklch(0.6 + 0.32 * outward * outward - 0.05 * age, 0.19 - 0.09 * outward * outward, hue + 0.25 * outward), 1.3);
    color.a *= ridges > 0.0 ? 0.25 + 4.0 * pow(0.5 + 0.499 * cos(6.2831853 * motes_phase(ridges)), 8.0) : 1.0;
    vec3 first = 0.5 * (p.position + motes_load(p.before).position), last = 0.5 * (p.position + motes_load(p.after).position);
    vec3 from = first;
    for (float t = 0.25; t <= 1.0; t += 0.25) {
        vec3 to = mix(mix(first, p.position, t), mix(p.position, last, t), t);
        motes_line(from, to, width * gap, color);
        from = to;
    }
}
