// A river wanders over its plain. The rule is after Howard and Knutson (1984). The particles are knots along the river,
// in order from its source. A grid is a map of where it has been, coloured by how long ago.
#include <motes/noise.glsl>

struct Particle {
    vec3 position;
    float bend;    // One over the radius.
    float breadth; // As a share of `width`. The river is widest in its bends.
    uint next;     // The knot that the water goes to.
};

struct Ground {
    bool is_washed; // Ever.
    float age;      // Seconds since the river left.
    float depth;    // From 0 to 1.
    float ridge;    // Above zero where a flood has left one.
};

uniform float width = 0.03; // [0.015, 0.035] From the middle to a bank
uniform float wander = 1.0; // [0, 3] How fast the banks wear
uniform int columns = 1920, rows = 1080;

const vec3 EXTENT = vec3(1.778, 1.0, 1.0);
const float SPACING = 0.012, END = 2.8; // It runs from x = -END to END.
const uint MOST_KNOTS = 2000u;

#pragma motes grid Ground plain size=columns,rows box=EXTENT
#pragma motes neighbours radius=0.07 box=3
#pragma motes passes (measure migrate cut respace)*2 carve
#pragma motes default simulation.count = 2000
#pragma motes default camera.position = 0, 0, 2.38
#pragma motes default render.bloom = 0
#pragma motes default render.tone = none

uint last = min(sim.count, MOST_KNOTS) - 1u;

Particle knot(int id) {
    return motes_load(uint(clamp(id, 0, int(last))));
}

float valley(float x) {
    return 0.2 * x + 0.12 * sin(1.7 * x);
}

void spawn(inout Particle p) {
    float x = -END + SPACING * float(sim.id);
    p.position.xy = vec2(x, valley(min(x, END)) + 0.06 * noise(vec3(5.0 * x, 0.5, float(sim.seed % 256u) + 0.5)));
}

void measure(inout Particle p) {
    vec3 a = p.position - knot(int(sim.id) - 1).position, b = knot(int(sim.id) + 1).position - p.position;
    p.bend = sim.id > last ? 0.0 : cross(a, b).z / (SPACING * SPACING * SPACING);
    float bow = length(knot(int(sim.id) - 7).position + knot(int(sim.id) + 7).position - 2.0 * p.position) / (7.0 * SPACING);
    p.breadth = 1.0 - 0.55 / (1.0 + 2.5 * bow * bow);
}

// The outer bank wears away by the bends upstream of it. Uneven ground starts new bends.
void migrate(inout Particle p) {
    if (sim.id > last) return;
    vec2 felt = vec2(0.0), along = normalize(knot(int(sim.id) + 1).position.xy - knot(int(sim.id) - 1).position.xy + 1e-9);
    for (int i = 0; i < 40; i++) felt += exp(-float(i) * SPACING / (2.0 * width)) * vec2(knot(int(sim.id) - i).bend, 1.0);
    float ground = noise(vec3(3.0 * p.position.xy, 0.2 * sim.time));
    float rate = width * (2.5 * felt.x / felt.y - p.bend) + 0.6 * ground * step(p.position.x, -2.0);
    vec2 move = 0.12 * (1.0 + 0.8 * ground) * rate / (1.0 + abs(rate)) * vec2(along.y, -along.x);
    move.y += 0.03 * (valley(p.position.x) - p.position.y);
    p.position.xy += sim.dt * wander * smoothstep(0.0, 0.3, END - abs(p.position.x)) * move;
}

// Where a loop meets itself, the water takes the short way.
void cut(inout Particle p) {
    p.next = sim.id + 1u;
    if (sim.id > last) return;
    for_each_neighbour(n) if (n.id > sim.id + 20u && n.id <= last && n.distance2 < 2.0 * width * width) p.next = max(p.next, n.id);
}

// Each knot walks down from the source to its own distance, and lands on a Catmull–Rom spline. The rest wait in line.
void respace(inout Particle p) {
    if (sim.id > last) return;
    float left = SPACING * float(sim.id);
    Particle here = knot(0), ahead = knot(int(here.next));
    vec3 a = here.position;
    for (uint i = 0u; i < last && here.position.x <= END; i++) {
        Particle beyond = knot(int(ahead.next));
        vec3 b = here.position, c = ahead.position, d = beyond.position;
        float t = left / max(distance(b, c), 1e-9);
        if (t <= 1.0) {
            p.position = b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)));
            return;
        }
        left -= distance(b, c);
        a = b;
        here = ahead;
        ahead = beyond;
    }
    p.position = here.position + vec3(left, 0.0, 0.0);
}

void carve(inout Ground g) {
    vec3 at = plain_centre(sim.cell);
    float nearest = 9.0;
    for_each_near(n, at, 2.0 * width) {
        Particle next = knot(int(n.id) + 1);
        vec3 along = next.position - n.particle.position;
        float t = clamp(-dot(n.offset, along) / (dot(along, along) + 1e-12), 0.0, 1.0);
        nearest = min(nearest, length(n.offset + along * t) / mix(n.particle.breadth, next.breadth, t));
    }
    float across = nearest / (width * (0.9 + 0.45 * noise(vec3(3.5 * at.xy, 0.2 * sim.time)))), year = sim.time + 0.3 * across;
    if (across >= 1.0) g.age += sim.dt;
    else g = Ground(true, 0.0, smoothstep(0.0, 0.3, 1.0 - across), noise(vec3(16.0 * year, 5.0 * at.xy)) + 0.8 * noise(vec3(3.0 * year, 3.0 * at.yx)));
}

// The knots do not show.
vec4 shade(Particle p) {
    return vec4(0.0);
}

// In contours. It rises away from the valley.
float height(vec2 at) {
    float off = at.y - valley(at.x), hills = 0.0;
    for (float size = 1.0; size < 16.0; size *= 2.3) hills += noise(vec3(1.7 * size * at, 0.5)) * pow(size, -1.15);
    return 16.0 * off * off + 9.0 * abs(off) * hills;
}

// How much of a line there is. Every fifth is heavier.
float contour(vec2 at) {
    float here = height(at), level = round(here), slope = length(vec2(height(at + vec2(1e-3, 0.0)), height(at + vec2(0.0, 1e-3))) - here) / 1e-3;
    return level < 1.0 ? 0.0 : (mod(level, 5.0) == 0.0 ? 1.0 : 0.5) * (1.0 - smoothstep(0.0005, 0.0022, abs(here - level) / slope));
}

// Each ink is given by how much it takes out of each colour: teal, ochre, coral and grey, and navy for the water.
vec4 shade(Ground g) {
    vec3 ink = mix(vec3(2.4, 1.05, 0.85), vec3(0.25, 1.1, 3.4), smoothstep(2.8, 3.1, g.age));
    ink = mix(ink, vec3(0.35, 3.4, 4.8), smoothstep(5.6, 6.0, g.age));
    ink = mix(ink, vec3(1.0, 0.9, 1.0), smoothstep(11.0, 12.0, g.age));
    float line = smoothstep(0.05, 0.2, g.ridge);
    vec3 absorbed = ink * (0.2 + 0.6 * line + 0.55 * g.depth * exp(-0.1 * g.age)) * 1.25 * exp(-0.085 * g.age);
    if (g.age == 0.0) absorbed = mix(0.5 * ink, vec3(5.5, 4.3, 3.3) * (1.0 - 0.2 * line), smoothstep(0.0, 0.25, g.depth));
    if (!g.is_washed) absorbed = vec3(0.45, 0.55, 0.7) * contour(plain_centre(sim.cell).xy);
    return vec4(vec3(0.9, 0.86, 0.76) * exp(-absorbed * (0.88 + 0.24 * hash(sim.cell / 2))), 1.0);
}
