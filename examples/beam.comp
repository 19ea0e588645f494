// Branched flow: a fan of colours, as from a prism, crosses a soap film whose thickness varies a little. Rays that are
// bent ever so slightly gather into branches, and where all colours meet again the light is white.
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
uniform float dispersion = 0.03; // [0, 0.3] How much more blue is bent than the average
uniform float spread = 0.22;     // [0, 2] Of the beam, in radians

const float SPEED = 1.0, REACH = 4.2;
const uint RAYS = 800u; // Each has its own angle and colour, and is a stream of particles.
const vec2 LAMP = vec2(-1.6, -0.42);

#pragma motes grid Film film size=512,512 box=2
#pragma motes passes ripple travel
#pragma motes default simulation.count = 4M
#pragma motes default camera.position = 0, 0, 2.4
#pragma motes default render.bloom = 0.1

float thickness(vec2 place) {
    vec3 at = vec3(grain * place, 0.005 * sim.time + float(sim.seed % 256u) + 9.51);
    return (noise(at) + 1.6 * noise(0.37 * at.yxz + 5.3)) / grain;
}

void ripple(inout Film f) {
    vec2 at = film_centre(sim.cell).xy, d = vec2(0.001, 0.0);
    f.slope = vec2(thickness(at + d) - thickness(at - d), thickness(at + d.yx) - thickness(at - d.yx)) / 0.002;
}

// From -1 for red to 1 for blue.
float hue() {
    return (2.0 * float(sim.id % RAYS) + 1.0) / float(RAYS) - 1.0;
}

// The rays are closest in the middle of the beam.
void start(inout Particle p) {
    float angle = 0.27 + spread * asin(hue());
    p.position = vec3(LAMP, 0.0);
    p.heading = vec2(cos(angle), sin(angle));
}

void spawn(inout Particle p) {
    start(p);
    p.travelled = -REACH * random1();
}

// Particles differ a little in speed. If they kept in step, their errors would show as teeth along a ray.
void travel(inout Particle p) {
    float way = SPEED * (0.985 + 0.03 * hash(ivec3(sim.id, 1, 1))) * sim.dt;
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

// A few rays are far brighter than the rest.
vec4 shade(Particle p) {
    vec3 warm = mix(vec3(1.2, 0.16, 0.05), vec3(1.0, 0.6, 0.2), smoothstep(-1.0, -0.3, hue()));
    vec3 cool = mix(vec3(0.1, 0.7, 0.9), vec3(0.05, 0.2, 1.2), smoothstep(0.2, 0.9, hue()));
    float along = max(p.travelled, 0.0) / REACH, own = 0.45 + 2.5 * pow(hash(ivec3(sim.id % RAYS, 2, 0)), 5.0);
    return vec4(mix(warm, cool, smoothstep(-0.2, 0.25, hue())), 5.6 * own * along * (1.0 - smoothstep(0.4, 0.82, along)));
}
