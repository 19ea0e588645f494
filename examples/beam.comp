// Branched flow: a beam of white light crosses a soap film whose thickness varies a little. Rays that are bent ever so
// slightly gather into branches, and since blue is bent more than red, the branches fan out into colours.
#include <motes/noise.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    vec2 heading;
    float travelled; // Below zero, it has yet to leave the lamp.
};

struct Film {
    vec2 slope; // Of its thickness.
};

uniform float roughness = 0.85;  // [0, 3]
uniform float grain = 7.0;       // [2, 30] Ripples in a unit of length
uniform float dispersion = 0.04; // [0, 0.3] How much more blue is bent than green
uniform float spread = 0.15;     // [0, 3.2] Of the beam, in radians

const float SPEED = 1.0, REACH = 4.2;
const float STREAKS = 16.0; // In an angle of `spread`.
const vec2 LAMP = vec2(-1.6, -0.42);

#pragma motes grid Film film size=512,512 box=2
#pragma motes post develop
#pragma motes passes ripple travel
#pragma motes default simulation.count = 4M
#pragma motes default camera.position = 0, 0, 2.4
#pragma motes default render.bloom = 0.15

float thickness(vec2 place) {
    vec3 at = vec3(grain * place, 0.02 * sim.time + float(sim.seed % 256u) + 10.5);
    return (noise(at) + 1.6 * noise(0.37 * at.yxz + 5.3)) / grain;
}

void ripple(inout Film f) {
    vec2 at = film_centre(sim.cell).xy, d = vec2(0.001, 0.0);
    f.slope = vec2(thickness(at + d) - thickness(at - d), thickness(at + d.yx) - thickness(at - d.yx)) / 0.002;
}

// From -1 for red to 1 for blue.
float hue() {
    return 2.0 * hash(ivec3(sim.id, 0, 0)) - 1.0;
}

// Most of the light leaves the lamp in thin streaks, which show its paths.
void start(inout Particle p) {
    float off = random_normal(), streak = round(STREAKS * off);
    if (random1() < 0.8) off = (streak + 0.8 * (hash(ivec3(streak, 1, 0)) - 0.5)) / STREAKS;
    float angle = 0.27 + spread * off;
    p.position = vec3(LAMP, 0.0);
    p.heading = vec2(cos(angle), sin(angle));
}

void spawn(inout Particle p) {
    start(p);
    p.travelled = -REACH * random1();
}

// Rays differ a little in speed. If they kept in step, their errors would show as teeth along the streaks.
void travel(inout Particle p) {
    float way = SPEED * (0.95 + 0.1 * hash(ivec3(sim.id, 1, 1))) * sim.dt;
    p.travelled += way;
    if (p.travelled > REACH) {
        p.travelled -= REACH;
        start(p);
        motes_jump();
    }
    float stride = clamp(p.travelled, 0.0, way);
    p.position.xy += 0.5 * stride * p.heading;
    vec2 pull = stride * roughness * (1.0 + dispersion * hue()) * film_at(p.position).slope;
    vec2 halfway = normalize(p.heading + 0.5 * pull);
    p.heading = normalize(p.heading + pull - dot(pull, halfway) * halfway);
    p.position.xy += 0.5 * stride * p.heading;
}

vec4 shade(Particle p) {
    vec3 from_peaks = (hue() - vec3(-0.75, 0.0, 0.75)) / 0.42;
    float along = max(p.travelled, 0.0) / REACH, level = 1.25 * pow(along, 0.95) * (1.0 - smoothstep(0.3, 0.92, along));
    return vec4(exp(-from_peaks * from_peaks) * vec3(1.0, 0.85, 1.1), 6.4 * level);
}

// Darkens faint light and turns it blue, so that the branches stand out. Pure blue is made paler.
vec4 develop(vec2 uv) {
    vec3 light = motes_picture(uv).rgb;
    float level = dot(light, vec3(0.333));
    light = mix(light, vec3(level), 0.12 * light.b / (level + 1e-4));
    return vec4(light * pow(vec3(min(1.6 * level, 1.5) + 1e-4), vec3(0.95, 0.6, 0.33)), 0.0);
}
