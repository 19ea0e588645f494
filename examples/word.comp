// A word in SVG becomes ink, which the wind strips from its letters. Drop your own SVG or cut-out on the window.
#include <motes/noise.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    float age; // Seconds since it left its letter. Below zero, it has yet to.
};

uniform sampler2D word;                      // [image word.svg] Particles start where it is not clear
uniform float wind = 0.34;                   // [0, 1.5]
uniform float wear = 0.65;                   // [0, 1.5] How far across the word the letters give way
uniform float lifetime = 4.0;                // [0.5, 10] Seconds in the air
uniform vec3 ink = vec3(0.004, 0.005, 0.01); // [color] Of the letters
uniform vec3 rust = vec3(0.75, 0.03, 0.008); // [color] Of the finest dust

#pragma motes default simulation.count = 1M
#pragma motes default camera.position = 0.42, 0.48, 2.9
#pragma motes default camera.target = 0.42, 0.48, 0
#pragma motes default render.look = soft
#pragma motes default render.bloom = 0
#pragma motes default render.background = 0.86, 0.81, 0.72

// Tries places until one is on a letter. A particle tries the same ones each time, so it has one home.
void start_on_letter(inout Particle p) {
    vec2 uv, size = vec2(textureSize(word, 0));
    for (int tries = 0; tries < 64; tries++) {
        uv = vec2(hash(ivec3(sim.id, tries, sim.seed)), hash(ivec3(sim.id, tries + 64, sim.seed)));
        if (texture(word, uv).a >= 0.5) break;
    }
    p.position = vec3((uv - 0.5) * size * min(3.2 / size.x, 1.8 / size.y), 0.0);
    // It is as likely to leave at any moment, so the stream is steady. Past a ragged edge, it hardly stays at all.
    float worn = uv.x + 0.3 * (uv.y - 0.5) + 0.25 * noise(5.0 * p.position) + 0.4 * noise(13.0 * p.position) +
                 0.22 * noise(40.0 * p.position);
    float stay = 60.0 * exp(-10.0 * smoothstep(-0.6, 0.62, worn - wear));
    p.age = lifetime * stay * log(1.0 - random1());
}

// The word starts whole.
void spawn(inout Particle p) {
    start_on_letter(p);
    p.age -= lifetime * random1();
}

void update(inout Particle p) {
    p.age += sim.dt;
    vec3 air = vec3(0.85, 0.72, 0.0) + 0.6 * curl_noise(1.9 * p.position + vec3(0.0, 0.0, 0.06 * sim.time));
    if (sim.pointer_down) air += 12.0 * (p.position - sim.pointer) * exp(-4.0 * distance(p.position, sim.pointer));
    if (p.age > 0.0) p.position += wind * (1.0 + exp(-3.0 * p.age)) * air * sim.dt;
    if (p.age > lifetime) {
        start_on_letter(p);
        motes_jump();
    }
}

// Most grains are as fine as smoke, and a few are flakes.
float coarseness() {
    return pow(hash(ivec3(sim.id, -1, sim.seed)), 150.0);
}

float draw_radius(Particle p) {
    return (p.age < 0.0 ? 0.0028 : 0.0032 + 0.003 * coarseness()) * sqrt(1e6 / max(float(sim.count), 5e4));
}

vec4 shade(Particle p) {
    if (p.age < 0.0) return vec4(ink, 1.0);
    float gone = min(p.age / lifetime, 1.0), fine = 0.05 + 0.55 * smoothstep(0.02, 0.35, gone);
    vec3 color = mix(ink, rust, smoothstep(0.2, 0.55, gone) * (1.0 - coarseness()));
    return vec4(color, mix(fine, 3.0, coarseness()) * (1.0 - smoothstep(0.6, 1.0, gone)));
}
