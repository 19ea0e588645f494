// Loops of hot gas over the edge of the sun. Gas can move only along the magnetic field, so each stream of it traces a
// line from one buried pole to another. The surface is painted by a post pass.
#include <motes/noise.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
    float way; // How far it has come along its stream.
};

uniform float speed = 0.15;  // [0, 1]
uniform float twist = 0.3;   // [-2, 2] The current between the main poles, which winds the loops round
uniform float unrest = 0.08; // [0, 0.5] Tangles in the field

const float RADIUS = 4.0, LONGEST = 3.8;
const vec3 MIDDLE = vec3(0.0, -RADIUS, 0.0);
const uint STREAMS = 4000u, IN_A_BUNDLE = 50u;
// Where each is across the view and toward the camera, its depth, and its strength.
const vec4 POLES[] = {vec4(-0.6, 0.5, 0.14, 1.0), vec4(0.55, 0.3, 0.16, -1.0), vec4(-0.42, 0.72, 0.07, 0.12),
                      vec4(0.4, 0.55, 0.07, -0.12), vec4(1.05, 0.4, 0.06, 0.12)};

#pragma motes post develop
#pragma motes default simulation.count = 8M
#pragma motes default camera.position = 0, 0.5, 4.4
#pragma motes default camera.target = -0.15, 0.4, 0
#pragma motes default camera.fov = 25
#pragma motes default camera.roll = 16
#pragma motes default render.bloom = 0.35
#pragma motes default render.tone = none

vec3 under(vec2 place, float depth) {
    return MIDDLE + (RADIUS - depth) * normalize(vec3(place.x, RADIUS, place.y));
}

float height(vec3 place) {
    return distance(place, MIDDLE) - RADIUS;
}

vec3 field(vec3 place) {
    vec3 off = place - vec3(0.0, 0.3, 0.55), sum = 4.0 * twist * cross(vec3(1.0, 0.0, -0.2), off) * exp(-dot(off, off));
    for (int i = 0; i < POLES.length(); i++) {
        vec3 away = place - under(POLES[i].xy, POLES[i].z);
        sum += POLES[i].w * away * pow(dot(away, away), -1.5);
    }
    return sum;
}

// Random numbers that a stream shares, and that a bundle of streams does.
float chance(int which) {
    return hash(ivec3(sim.id % STREAMS, which, 2u * sim.seed + 22u));
}

float bundle_chance(int which) {
    return hash(ivec3(sim.id % STREAMS / IN_A_BUNDLE, which, 2u * sim.seed + 29u));
}

vec4 own_pole() {
    return POLES[int(float(POLES.length()) * pow(bundle_chance(0), 2.5))];
}

vec2 in_disc(float a, float b) {
    return sqrt(a) * vec2(cos(6.2831853 * b), sin(6.2831853 * b));
}

// Most streams leave on the side of their pole that faces the middle.
vec3 foot() {
    vec4 pole = own_pole();
    vec2 aside = vec2(-0.5 * sign(pole.x), 0.0) + 0.85 * bundle_chance(5) * in_disc(bundle_chance(1), bundle_chance(2));
    aside += (0.02 + 0.3 * chance(5) * bundle_chance(6)) * in_disc(chance(0), chance(1));
    // Some streams are wide and soft.
    aside += 0.06 * pow(chance(8), 3.0) * in_disc(hash(ivec3(sim.id, 0, 1)), hash(ivec3(sim.id, 1, 1)));
    return under(pole.xy + pole.z * aside, 0.0);
}

// High up, the field frays into wisps.
vec3 heading(vec3 place) {
    vec3 tangles = curl_noise(2.3 * place) + 1.3 * smoothstep(0.3, 0.9, height(place)) * curl_noise(5.0 * place);
    return normalize(sign(own_pole().w) * normalize(field(place)) + unrest * tangles);
}

// By the midpoint rule. Gas that has come down again waits under the surface.
void advance(inout Particle p, float way) {
    float strides = ceil(way / 0.07), stride = way / strides;
    for (float i = 0.0; i < strides && height(p.position) > -0.03; i++)
        p.position += stride * heading(p.position + 0.5 * stride * heading(p.position));
    p.way += way;
}

// The golden ratio spaces the particles of a stream evenly.
void spawn(inout Particle p) {
    p.position = foot();
    advance(p, LONGEST * fract(float(sim.id / STREAMS * 2654435769u) / 4294967296.0 + chance(7)));
}

void update(inout Particle p) {
    float way = speed * sim.dt;
    if (p.way + way > LONGEST) {
        way += p.way - LONGEST;
        p = Particle(foot(), 0.0);
        motes_jump();
    }
    advance(p, way);
}

// How far above the surface a ray from the camera passes.
float clearance(vec3 ray) {
    return length(cross(normalize(ray), MIDDLE - camera_position())) - RADIUS;
}

// A few streams are far brighter than the rest, and bright knots run along them.
vec4 shade(Particle p) {
    vec3 ray = p.position - camera_position();
    float high = height(p.position), depth = own_pole().z;
    if (clearance(ray) < 0.0 && dot(ray, p.position - MIDDLE) > 0.0) return vec4(0.0);
    float light = 1300.0 * depth * depth * pow(bundle_chance(3), 4.0) * pow(chance(4), 5.0);
    light *= exp(2.0 * noise(vec3(5.0 * (p.way - speed * sim.time), 40.0 * bundle_chance(4) + chance(4), 0.5)));
    light *= exp(1.6 * smoothstep(0.1, 0.6, high) * (noise(9.0 * p.position) + noise(vec3(22.0 * (p.way - speed * sim.time), 99.0 * chance(4), 0.5))));
    light *= (exp(-high) + exp(-25.0 * abs(high))) * smoothstep(0.0, 0.03, high);
    return vec4(vec3(1.0), light * smoothstep(0.0, 0.5, 1.0 - p.way / LONGEST));
}

// Cells of hot gas with dark lanes between. They are brighter where the field is strong, but over a pole is a dark spot.
float surface_light(vec3 place) {
    float cells = abs(noise(65.0 * place)) + 0.5 * abs(noise(150.0 * place)), patches = 0.0, strength = length(field(place));
    vec3 swirl = 0.55 * curl_noise(5.0 * place);
    for (float size = 2.0; size < 50.0; size *= 2.2) patches += noise(size * place + swirl) * pow(size, -0.3);
    float spot = smoothstep(17.0, 30.0, strength * exp(0.5 * patches));
    return (0.25 + 2.3 * cells) * exp(1.7 * patches) * (0.016 + 0.45 * pow(strength / (strength + 12.0), 1.3)) * (1.0 - 0.9 * spot);
}

// Adds the surface and its fringe of flames, and colours all by brightness, as a solar telescope's pictures are.
vec4 develop(vec2 uv) {
    vec3 ray = normalize(camera_ray(uv)), nearest = camera_position() + dot(MIDDLE - camera_position(), ray) * ray;
    float above = clearance(ray), depth = sqrt(max(-above * (2.0 * RADIUS + above), 0.0));
    vec3 rim = nearest - 0.93 * above * normalize(nearest - MIDDLE) + vec3(0.0, 0.0, 0.05 * speed * sim.time);
    float flames = above > 0.0 ? exp(0.9 * noise(130.0 * rim) + 0.9 * noise(25.0 * rim)) : 1.0;
    float light = motes_picture(uv).r + 0.2 * exp(-70.0 * abs(above) / flames) + 0.02 * exp(-9.0 * abs(above));
    light += surface_light(nearest - depth * ray) * smoothstep(0.0, 0.1, depth);
    return vec4(1.0 - exp(-vec3(1.8, 0.55, 0.11) * pow(vec3(light), vec3(1.05, 1.55, 1.7))), 0.0);
}
