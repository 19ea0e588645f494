// Iron filings on a card, over two magnets. Each turns along the field and becomes a magnet itself, so that they join
// end to end, and push each other aside, into lines. Hold the right button to bring up another pole.
#include <motes/light.glsl>
#include <motes/noise.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
};

uniform float tapping = 0.7;   // [0, 2] How hard the card is shaken
uniform float radius = 0.04;   // [0.005, 0.05] How far filings feel each other
uniform float likeness = -0.4; // [-1, 1] The second pole's strength, where the first has 1
uniform vec3 card = vec3(0.0007, 0.0014, 0.0026); // [color]
uniform vec3 iron = vec3(0.5, 0.27, 0.08);     // [color]

const vec3 NORTH = vec3(-0.48, -0.13, 0.1), SOUTH = vec3(0.48, -0.13, -0.1);

#pragma motes neighbours radius=radius
#pragma motes default simulation.count = 400k
#pragma motes default camera.position = -1.15, 0.9, 1.2
#pragma motes default camera.target = -0.14, 0, 0.07
#pragma motes default camera.fov = 29
#pragma motes default render.look = solid
#pragma motes default render.sun = -1, 0.42, 0.1
#pragma motes default render.shadow = 0.9
#pragma motes default render.bloom = 0.05

vec3 of_pole(vec3 place, vec3 pole) {
    vec3 away = vec3(place.x, 0.0, place.z) - pole;
    return away * pow(dot(away, away), -1.5);
}

vec3 field(vec3 place) {
    vec3 sum = of_pole(place, NORTH) + likeness * of_pole(place, SOUTH);
    return sim.pointer_down ? sum + of_pole(place, vec3(sim.pointer.x, NORTH.y, sim.pointer.z)) : sum;
}

void spawn(inout Particle p) {
    p.position.xz = vec2(1.6, 1.15) * (2.0 * random2() - 1.0) - vec2(0.0, 0.3);
}

// Near filings draw together, and farther ones push apart. Lying down they make lines, and standing up, tufts.
void update(inout Particle p) {
    vec3 here = field(p.position), d = vec3(0.001, 0.0, 0.0);
    vec2 along = normalize(here.xz + 1e-9), across = vec2(-along.y, along.x), move = vec2(0.0);
    float strength = length(here), weight = 1.0, upright = smoothstep(0.35, 0.75, abs(here.y) / strength);
    for_each_neighbour(n) {
        vec2 at = vec2(dot(n.offset.xz, along), dot(n.offset.xz, across)) / radius, felt = at * vec2(upright, 1.0);
        float fade = 1.0 - n.distance2 / (radius * radius);
        move += fade * ((3.0 * exp(-14.0 * dot(felt, felt)) - 0.3) * felt - 0.15 * (at - felt));
        weight += fade;
    }
    move = 40.0 * radius * (move.x * along + move.y * across) / weight * strength / (strength + 1.5);
    // At first they also slide toward the poles.
    vec2 uphill = vec2(length(field(p.position + d)), length(field(p.position + d.yyx))) - strength;
    move += 40.0 * exp(-0.7 * sim.time) * uphill / (strength + 4.0);
    p.position.xz += sim.dt * move + tapping * 0.012 * sqrt(sim.dt) * vec2(random_normal(), random_normal());
}

// Over a pole the filings stand on each other's ends, in spikes that follow the field and are brightest at their tips.
// A few have strayed from their lines.
void draw(Particle p) {
    vec3 here = field(p.position), along = normalize(here) * sign(here.y + 1e-9);
    float strength = length(here), size = inversesqrt(float(sim.count)), up = 1.0 - pow(random1(), 0.3);
    float height = 0.19 * strength / (strength + 35.0) * along.y, standing = smoothstep(0.0, 0.03, height);
    along = normalize(along + vec3(0.0, 5.0 * height, 0.0));
    vec3 foot = p.position + along * height * up;
    foot += mix(0.55 * size, 0.08 * radius * (1.0 - up), standing) * vec3(random_normal(), 0.0, random_normal()) * (random1() < 0.02 ? 6.0 - 5.0 * standing : 1.0);
    foot.y += 0.4 * size;
    vec3 heading = normalize(along + (0.1 + 0.5 / (1.0 + strength)) * random_in_ball() * vec3(1.0, 0.2, 1.0));
    vec3 tip = foot + (2.0 + 4.0 * random1()) * size * heading;
    vec3 color = iron * 0.5 * exp(0.7 * random_normal()) * mix(1.0, 0.2 + 6.0 * up * up, standing);
    motes_line(foot, tip, (0.08 + 0.12 * random1()) * size, vec4(color, 1.0));
    if (sim.id != 0u) return;
    const vec3 A = vec3(3.0, 0.0, 3.0), B = vec3(3.0, 0.0, -3.0);
    motes_triangle(A, B, -A, vec4(card, 1.0));
    motes_triangle(A, -A, -B, vec4(card, 1.0));
}

// The light is brightest where the field is strongest, and picks out some of its lines.
vec3 light(motes_surface s) {
    float gloss = s.position.y > 0.0003 ? 0.85 : 0.0, strength = length(field(s.position));
    vec3 daylight = sun_light(s, vec3(3.4, 2.9, 2.3), gloss) + ambient_light(s, vec3(0.22, 0.27, 0.38), vec3(0.3));
    // This flux is the same all along a line.
    float flux = dot(normalize(SOUTH - NORTH), normalize(s.position - NORTH) + likeness * normalize(s.position - SOUTH));
    daylight *= mix(exp(1.5 * noise(vec3(7.0 * flux, 0.5, 0.5)) + 0.7 * flux - 0.3), 1.0, smoothstep(8.0, 40.0, strength));
    return daylight * 5.0 * pow(vec3(strength / (strength + 9.0)), vec3(2.0, 1.8, 1.45));
}
