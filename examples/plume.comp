// Dark smoke billows from a fire. In the soft look, each sprite covers what is behind it by its alpha.
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
    vec3 outward; // From the middle of its billow. It is also the way that it faces the light.
    float age;    // From 0 to 1.
};

uniform sampler2D puffs;                     // [image puffs.png] Four sprites side by side
uniform float lifetime = 9.0;                // [2, 20] In seconds
uniform float wind = 1.0;                    // [-2, 2]
uniform float thickness = 0.75;              // [0, 1] The alpha of a puff
uniform vec3 soot = vec3(0.006, 0.007, 0.01); // [color] In the shade
uniform vec3 sunlit = vec3(0.5, 0.38, 0.28); // [color]

#pragma motes default simulation.count = 24000
#pragma motes default camera.position = -0.05, -0.15, 3
#pragma motes default camera.target = -0.05, -0.15, 0
#pragma motes default render.look = soft
#pragma motes default render.background = 0.5, 0.58, 0.66

const vec3 FIRE = vec3(-1.25, -1.55, 0.0), TO_SUN = vec3(-0.66, 0.68, 0.32);
const uint BILLOWS = 60u, LOBES = 14u;

vec3 direction_of(uint key, int salt) {
    vec3 v = vec3(hash(ivec3(key, salt, 0)), hash(ivec3(key, salt, 1)), hash(ivec3(key, salt, 2))) - 0.5;
    return normalize(v);
}

// Smoke rises in billows. Each has lobes on it, and the puffs lie on those, as on a cauliflower.
void place(inout Particle p) {
    uint billow = sim.id % BILLOWS, lobe = sim.id % (BILLOWS * LOBES);
    float age = p.age, radius = 0.08 + 0.55 * pow(age, 0.85);
    vec3 middle = FIRE + vec3(wind * (0.5 + 2.9 * age) * age, 3.0 * pow(age, 0.85) - 0.55 * age * age, 0.0);
    middle += 0.95 * radius * direction_of(billow, 0);
    vec3 on_billow = direction_of(lobe, 1), on_lobe = direction_of(sim.id, 2);
    float roll = 2.5 * age * sign(direction_of(billow, 0).x); // A billow turns outward as it climbs.
    on_billow.xy = mat2(cos(roll), -sin(roll), sin(roll), cos(roll)) * on_billow.xy;
    p.position = middle + radius * (0.7 * on_billow + 0.3 * on_lobe);
    p.position += 0.22 * age * age * curl_noise(1.7 * p.position - 0.1 * sim.time);
    p.outward = 0.35 * direction_of(billow, 0) + 0.45 * on_billow + 0.4 * on_lobe;
}

void spawn(inout Particle p) {
    p.age = float(sim.id % BILLOWS) / float(BILLOWS);
    place(p);
}

void update(inout Particle p) {
    p.age = fract(p.age + sim.dt / lifetime);
    place(p);
}

void draw(Particle p) {
    float angle = 6.2831853 * random1() + p.age, size = (0.026 + 0.085 * p.age) * (0.7 + 0.6 * random1());
    vec3 right = camera_axes() * vec3(cos(angle), sin(angle), 0.0), up = camera_axes() * vec3(-sin(angle), cos(angle), 0.0);
    float sun = smoothstep(-0.05, 0.95, dot(p.outward, TO_SUN));
    vec3 color = mix(soot, sunlit, sun * sun * (0.25 + p.age)) + 0.07 * p.age * p.age * vec3(0.8, 0.9, 1.1);
    // The fire shows longest between the lobes.
    float heat = max(1.2 - 3.2 * p.age - 0.95 * length(p.outward) * smoothstep(-0.02, 0.1, p.age), 0.0);
    color += 2.2 * heat * heat * vec3(1.0, 0.08 + 0.32 * heat, 0.005);
    float kind = floor(4.0 * random1()), alpha = thickness * pow(smoothstep(1.0, 0.35, p.age), 2.0);
    motes_sprite(p.position, size * right, size * up, puffs, vec4(kind / 4.0, 0.0, (kind + 1.0) / 4.0, 1.0), vec4(color, alpha));
}
