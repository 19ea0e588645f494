// A jellyfish swims against a current. A grid holds its arms and tentacles, each of which lies where the water has
// carried what left its root. The particles are spread over its tissue, which is brightest where it is seen edge on.
#include <motes/noise.glsl>
#include <motes/shapes.glsl>

struct Particle {
    vec3 position;
    vec3 light;
};

struct Knot {
    vec3 place;
};

uniform float period = 3.0;   // [1, 8] Seconds between strokes of the bell
uniform float current = 0.36; // [0.1, 0.6] How fast the water goes by
uniform float eddies = 1.0;   // [0, 3] In the water behind the bell
uniform float frills = 1.0;   // [0, 2] On the arms

const float TURN = 6.2831853, BELL = 0.52;
const float LONGEST = 9.0; // Seconds of drift from a root to a tip.
const int ARMS = 4, TENTACLES = 192, STRIDES = 24;
const vec3 AMBER = vec3(1.0, 0.36, 0.08), ROSE = vec3(1.0, 0.16, 0.2);
const vec3 PEARL = vec3(1.0, 0.72, 0.55), BLUE = vec3(0.12, 0.42, 1.0);

// A row for each strand, with the arms first.
#pragma motes grid Knot strands size=96,196
#pragma motes passes trail cover
#pragma motes post deepen
#pragma motes default simulation.count = 4M
#pragma motes default camera.position = -1.3, 0.2, 5.15
#pragma motes default camera.target = -0.88, -0.1, 0
#pragma motes default camera.fov = 23
#pragma motes default camera.roll = 14
#pragma motes default render.bloom = 0.2

float chance(int strand, int which) {
    return hash(ivec3(strand, which, sim.seed + 5u));
}

// The animal swims along x.
vec3 outward(float angle) {
    return vec3(0.0, cos(angle), sin(angle));
}

// From the crown, where `down` is 0, to the rim at 1. A stroke runs down the bell, and draws it in.
vec3 bell(float down, float angle, float time) {
    float stroke = sin(TURN * time / period - 2.6 * down), skirt = down * down * down;
    float radius = BELL * sin(1.72 * down) * (1.0 - 0.15 * stroke * down * down + 0.035 * abs(sin(8.0 * angle)) * skirt);
    float sway = skirt * (0.05 * sin(2.0 * angle + 0.7 * time) + 0.018 * sin(5.0 * angle - time));
    return vec3(0.95 * BELL * cos(1.72 * down) + sway, 0.0, 0.0) + radius * outward(angle);
}

// The water closes in behind the bell, and then spreads and swirls.
vec3 flow(vec3 place, float time) {
    float behind = smoothstep(0.0, 2.2, -place.x);
    vec3 carried = place + vec3(0.6 * current * time, float((sim.seed + 5u) % 256u), 0.0);
    vec3 swirls = (0.15 + behind) * (0.096 * curl_noise(0.8 * carried) + 0.012 * curl_noise(2.3 * carried));
    swirls.y += 0.2 * behind * sin(0.62 * time + 0.9 * place.x);
    return vec3(-current, mix(-0.15, 0.14, behind) * place.yz) + eddies * swirls;
}

bool is_thick(int tentacle) {
    return tentacle % 12 == 0;
}

// By the midpoint rule, from the time when this knot's water left the root.
void trail(inout Knot k) {
    int strand = sim.cell.y;
    bool is_arm = strand < ARMS;
    vec2 reach = is_arm ? vec2(0.6, 0.95) : vec2(is_thick(strand) ? 0.75 : 0.3, 1.0);
    float age = LONGEST * mix(reach.x, reach.y, chance(strand, 0)) * float(sim.cell.x) / float(strands_size.x - 1);
    float time = sim.time - age, stride = age / float(STRIDES);
    vec3 side = outward(TURN * float(strand) / float(ARMS) + 0.4);
    vec3 lean = is_arm ? 0.06 * side : 0.025 * vec3(0.0, chance(strand, 2) - 0.5, chance(strand, 3) - 0.5);
    k.place = is_arm ? vec3(0.25, 0.11 * side.yz) : bell(1.03, TURN * float(strand) / float(TENTACLES), time);
    for (int i = 0; i < STRIDES; i++, time += stride)
        k.place += stride * (lean + flow(k.place + 0.5 * stride * flow(k.place, time), time + 0.5 * stride));
}

// A quadratic B-spline along the knots.
vec3 on_strand(int strand, float along) {
    float knot = clamp(along, 0.0, 0.9999) * float(strands_size.x - 1), t = fract(knot);
    vec3 before = strands_cell(ivec3(max(knot - 1.0, 0.0), strand, 0)).place;
    vec3 here = strands_cell(ivec3(knot, strand, 0)).place, after = strands_cell(ivec3(knot + 1.0, strand, 0)).place;
    return mix(mix(before, here, 0.5 + 0.5 * t), mix(here, after, 0.5 * t), t);
}

// An arm is two sheets that wind round a spine. `edge` is 0 there, and 1 at a sheet's frilled edge.
vec3 on_arm(int arm, float side, float along, float edge) {
    float own = 40.0 * chance(arm, 1) + 9.0 * side, twist = 7.0 * along + 1.7 * float(arm) + 1.25 * side;
    float width = 0.22 * pow(1.001 - along, 0.6) * smoothstep(-0.1, 0.3, along);
    float wave = (16.0 + 10.0 * along) * along + 3.5 * noise(vec3(7.0 * along, own, 3.5)) + own - 0.6 * sim.time;
    float ripple = 4.5 * wave + 2.0 * noise(vec3(18.0 * along, own, 6.5));
    vec3 frill = vec3(0.0, 0.0, 0.5 * sin(wave)) + 0.13 * edge * edge * vec3(0.0, sin(ripple), 0.7 * sin(ripple + 0.9));
    vec3 sheet = width * (1.0 + 0.4 * noise(vec3(5.0 * along, own, 0.5))) * edge * (vec3(0.0, 1.0, 0.0) + frills * frill);
    mat3 axes = frame_along(on_strand(arm, along + 0.02) - on_strand(arm, along - 0.02), outward(twist));
    return on_strand(arm, along) + axes * sheet.zyx;
}

// Its light goes by the area that it stands for, so that stretched parts are no dimmer.
Particle in_arm(vec2 at, int arm, float side) {
    float along = 0.999 * at.x, edge = at.y, fibres = exp(0.8 * noise(vec3(6.0 * along, 22.0 * edge * side, arm)));
    vec3 place = on_arm(arm, side, along, edge);
    vec3 normal = cross(on_arm(arm, side, along + 4e-4, edge) - place, on_arm(arm, side, along, edge + 0.01) - place);
    float area = length(normal) + 1e-12, gleam = pow(abs(dot(normal, vec3(0.2, 0.75, 0.63))) / area, 14.0);
    vec3 tint = mix(mix(ROSE, BLUE, smoothstep(0.0, 0.6, along - 0.25 * edge)), PEARL, 0.7 * pow(edge, 5.0));
    vec3 light = tint * fibres * (0.15 + 0.85 * edge * edge) * (0.6 + 1.3 * gleam);
    light += 1.4 * smoothstep(0.97, 1.0, edge) * mix(AMBER, PEARL, along);
    return Particle(place, light * min(3.2e5 * area, 4.0) * sqrt(1.0 - along) * smoothstep(0.0, 0.15, along));
}

// The bell has two skins and a scalloped rim. The outer skin has sixteen stripes.
Particle in_bell(vec2 at, bool is_inner) {
    float angle = TURN * at.y, flute = abs(sin(8.0 * angle)), down = at.x, area = sin(1.72 * down);
    float scallop = pow(down, 12.0) * (0.035 * sqrt(abs(sin(16.0 * angle))) + 0.03 * flute);
    vec3 place = bell(down * (1.0 + scallop), angle, sim.time);
    float mottle = noise(9.0 * place), rim = smoothstep(0.985, 1.0, down);
    float fibres = exp(2.2 * noise(60.0 * outward(angle) + vec3(2.0 * down, 0.0, 0.0) + mottle));
    if (is_inner) {
        place -= 0.11 * vec3(1.0 - down * down, (1.0 - pow(down, 8.0)) * place.yz);
        vec3 flesh = (0.1 + 1.1 * exp(-6.0 * down * down)) * fibres * mix(AMBER, ROSE, down);
        return Particle(place, area * (flesh + 2.5 * rim * AMBER));
    }
    float off = flute / max(0.04 + 1.3 * down * (1.0 - down) + 0.1 * mottle, 0.01);
    float stripe = exp(-off * off) * smoothstep(0.15, 0.4, down) * smoothstep(-0.4, 0.3, place.z);
    return Particle(place, area * (0.5 * (1.15 - down * down) * BLUE + 1.3 * stripe * fibres * AMBER + 3.0 * rim * PEARL));
}

Particle in_tentacle(vec2 at, int strand) {
    float along = at.x;
    vec3 girth = (1.0 - along) * outward(TURN * at.y);
    vec3 wander = along * vec3(0.3, 1.0, 1.0) * curl_noise(vec3(4.0 * along - 0.3 * sim.time, 3.7 * float(strand), 0.5));
    vec3 aside = is_thick(strand) ? 0.0025 * girth + 0.03 * wander : 0.0008 * girth + 0.008 * wander;
    vec3 light = (0.25 + 2.2 * along) * mix(PEARL, BLUE, smoothstep(-0.3, 0.4, along));
    if (is_thick(strand)) light = 7.0 * mix(AMBER, ROSE, 0.6 * along);
    return Particle(on_strand(strand, along) + aside, light * (1.0 - along) * smoothstep(0.0, 0.04, along));
}

// The R2 sequence, which fills the unit square evenly at any count.
vec2 spread(uint number) {
    return vec2(number * uvec2(3242174889u, 2447445414u) >> 8) / 16777216.0;
}

// Of each thirteen particles, eight are on the arms' sheets, four on the bell and one on a tentacle.
void cover(inout Particle p) {
    uint part = sim.id % 13u, number = sim.id / 13u;
    if (part < 8u) p = in_arm(spread(number), int(part / 2u), part % 2u == 0u ? -1.0 : 1.0);
    else if (part < 12u) p = in_bell(spread(2u * number + part % 2u), part >= 10u);
    else p = in_tentacle(spread(number / uint(TENTACLES)), ARMS + int(number % uint(TENTACLES)));
}

void spawn(inout Knot k) {
    trail(k);
}

void spawn(inout Particle p) {
    cover(p);
}

// The far side is dimmer.
vec4 shade(Particle p) {
    return vec4(p.light, 1.9 * exp(1.3 * clamp(p.position.z, -1.0, 0.7)));
}

// The water is lighter toward the surface.
vec4 deepen(vec2 uv) {
    return motes_picture(uv) + vec4(vec3(0.002, 0.022, 0.064) * exp(-3.0 * distance(uv, vec2(0.9, 1.1))), 0.0);
}
