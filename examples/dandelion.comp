// The wind takes the seeds from a dandelion, and they come back. Each particle is a seed, and draws all of its hairs.
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/shapes.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position; // Of the seed's foot.
    vec3 axis;     // From there to its parachute.
    float age;     // Below zero, it still holds on.
};

uniform float wind = 0.7; // [0.2, 2]
uniform int hairs = 110;  // [10, 200] On each seed

const float PERIOD = 36.0, HEAD = 0.05, BEAK = 0.42, HAIR = 0.17;
const vec3 GUST = vec3(0.93, 0.36, 0.1), SUN = vec3(0.55, 0.5, -0.67);

#pragma motes post dusk
#pragma motes default simulation.count = 140
#pragma motes default camera.position = 0.55, 0.11, 2.6
#pragma motes default camera.target = 0.55, 0.11, 0
#pragma motes default camera.fov = 35
#pragma motes default render.bloom = 0.2

// Seeds stand on a spiral that covers the head, except at the stalk. Those on the lee side go first.
void spawn(inout Particle p) {
    float height = 1.0 - 1.95 * (float(sim.id) + 0.5) / float(sim.count), angle = 2.3999632 * float(sim.id % 100000u);
    vec3 even = vec3(sqrt(1.0 - height * height) * vec2(cos(angle), sin(angle)), height).xzy;
    p.axis = normalize(even + 0.04 * random_in_ball());
    p.position = HEAD * p.axis;
    p.age = -16.0 * (1.0 - dot(p.axis, GUST)) - 0.8 * random1();
}

// The same for a seed at every step, from -0.5 to 0.5.
float chance(int which, uint seed) {
    return hash(ivec3(sim.id, which, seed)) - 0.5;
}

// A seed leaves along its axis, and then the wind carries it off and turns it upright.
void update(inout Particle p) {
    p.age += sim.dt;
    if (p.age > 0.0) {
        vec3 own = vec3(chance(0, sim.seed), chance(1, sim.seed), chance(2, 0u));
        vec3 eddy = curl_noise(0.8 * p.position + 0.1 * sim.time);
        vec3 away = vec3(0.8 + 0.3 * p.age, 0.13 * p.age - 0.2, -0.9 * p.age);
        vec3 drift = away + 0.05 * eddy + own * vec3(0.5, 0.55, 1.2);
        p.position += sim.dt * wind * mix(drift, 0.8 * p.axis, exp(-1.5 * p.age));
        p.axis = normalize(mix(p.axis, vec3(0.45, 0.8, 0.3) + 1.3 * own.zxy, 0.9 * sim.dt));
    }
    if (floor((sim.time + sim.dt) / PERIOD) == floor(sim.time / PERIOD)) return;
    spawn(p);
    motes_jump();
}

// A hair glints where it mirrors the sun into the eye. The side of the head that is away from the sun is in shade.
vec3 glint(vec3 place, vec3 along) {
    float askew = dot(along, SUN) + dot(along, normalize(camera_position() - place));
    float sunny = max(smoothstep(-0.45, 0.45, dot(place.xy, SUN.xy)), smoothstep(0.65, 0.8, length(place)));
    return vec3(0.03, 0.085, 0.15) + vec3(1.7, 1.05, 0.5) * (0.1 + exp(-7.0 * askew * askew)) * (0.03 + sunny * sunny);
}

// A round body, drawn as fibres that are brighter toward the sun.
void rod(vec3 from, vec3 to, vec2 radii, vec3 color) {
    vec3 side = frame_along(to - from, vec3(0.0, 0.0, -1.0))[0];
    side *= dot(side, SUN) < 0.0 ? -1.0 : 1.0;
    for (float x = -1.0; x <= 1.0; x += 0.125) {
        vec4 lit = vec4(color, 0.04 + exp(3.0 * x - 3.0));
        motes_line(from + radii.x * x * side, to + radii.y * x * side, 0.07 * radii.x, lit);
    }
}

void draw(Particle p) {
    // The back of the head is dim, so that its front stands out, and seeds fade as they fly off.
    float shown = max(0.2 + 1.7 * smoothstep(-0.5, 0.7, p.axis.z), 1.6 * smoothstep(0.0, 1.0, p.age));
    shown *= exp(0.22 * min(p.position.z, 0.0));
    mat3 frame = frame_along(p.axis, vec3(-0.1, -0.2, -1.0));
    vec3 beak = BEAK * (0.88 + 0.2 * random1()) * p.axis, bow = 0.03 * random_normal() * frame[0], from = p.position;
    for (float t = 0.04; t < 1.01; t += 0.04) {
        vec3 to = p.position + t * beak + t * (1.0 - t) * bow;
        vec2 fruit = 0.0006 + 0.005 * abs(sin(13.0 * vec2(t - 0.04, t)));
        if (t < 0.25) rod(from, to, fruit, vec3(0.3, 0.14, 0.05) * shown);
        else motes_line(from, to, 0.0005, vec4(glint(to, p.axis) + 0.15, 0.4 * shown));
        from = to;
    }
    float cup = 0.15 + 0.5 * random1();
    for (int i = 0; i < hairs; i++) {
        float angle = 6.2831853 * (float(i) + random1()) / float(hairs), rise = cup + 0.5 * random1();
        float stride = HAIR * (0.6 + 0.6 * random1()) / 6.0, strength = shown * 0.55 * exp(0.7 * random_normal());
        vec3 outward = frame * vec3(cos(angle), sin(angle), 0.0), at = from, wave = 0.08 * random_in_ball();
        for (float t = 0.0; t < 6.0; t++) {
            vec3 along = normalize(outward + (rise - 0.09 * t) * p.axis + t * wave);
            motes_line(at, at + stride * along, 0.00022, vec4(glint(at, along), strength * (1.0 - 0.16 * t)));
            at += stride * along;
        }
    }
    for (float t = 0.06; sim.id == 0u && t < 1.5; t += 0.03) { // The stalk.
        vec2 ends = vec2(t, t + 0.03), lean = -0.22 * ends * ends;
        vec3 green = vec3(0.4, 0.36, 0.12) * (0.15 + t * t);
        rod(vec3(lean.x, -ends.x, 0.0), vec3(lean.y, -ends.y, 0.0), vec2(0.013), green);
    }
}

vec4 dusk(vec2 uv) {
    vec2 from_sun = (uv - vec2(0.95, 1.0)) * vec2(1.5, 1.0);
    vec3 sky = vec3(0.0005, 0.0015, 0.004) + vec3(0.003, 0.014, 0.02) * exp(-1.6 * dot(from_sun, from_sun));
    return vec4(motes_picture(uv).rgb + sky, 1.0);
}
