// A word in SVG becomes dust, which streams off its letters. Drop your own SVG or cut-out on the window.
#include <motes/noise.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    float age; // Seconds since it left its letter. Below zero, it has yet to.
};

uniform sampler2D word;                   // [image word.svg] Particles start where it is not clear
uniform float wind = 0.36;                // [0, 1.5]
uniform float lifetime = 4.0;             // [0.5, 10] Seconds in the air
uniform vec3 hot = vec3(1.0, 0.52, 0.16); // [color] Of the letters
uniform vec3 cold = vec3(0.08, 0.3, 1.0); // [color] Of the dust, in the end

#pragma motes default simulation.count = 600k
#pragma motes default camera.position = 0.5, 0.35, 3.1
#pragma motes default camera.target = 0.5, 0.35, 0
#pragma motes default render.exposure = 0.8
#pragma motes default render.background = 0.002, 0.003, 0.008

// Tries places until one is on a letter. A particle tries the same ones each time, so it has one home.
void start_on_letter(inout Particle p) {
    vec2 uv, size = vec2(textureSize(word, 0));
    for (int tries = 0; tries < 64; tries++) {
        uv = vec2(hash(ivec3(sim.id, tries, sim.seed)), hash(ivec3(sim.id, tries + 64, sim.seed)));
        if (texture(word, uv).a >= 0.5) break;
    }
    p.position = vec3((uv - 0.5) * size * min(3.2 / size.x, 1.8 / size.y), 0.0);
    // It is as likely to leave at any moment, so the stream is steady. Past a ragged edge, it hardly stays at all.
    float worn = uv.x + 0.3 * (uv.y - 0.5) + 0.3 * noise(6.0 * p.position) + 0.18 * noise(19.0 * p.position);
    float stay = 14.0 * exp(-5.5 * smoothstep(-0.25, 1.15, worn));
    p.age = lifetime * stay * log(1.0 - random1());
}

void spawn(inout Particle p) {
    start_on_letter(p);
}

void update(inout Particle p) {
    p.age += sim.dt;
    vec3 air = vec3(1.0, 0.5, 0.0) + 0.65 * curl_noise(1.6 * p.position + vec3(0.0, 0.0, 0.06 * sim.time));
    if (sim.pointer_down) air += 12.0 * (p.position - sim.pointer) * exp(-4.0 * distance(p.position, sim.pointer));
    p.position += wind * smoothstep(0.0, 0.1, p.age) * air * sim.dt;
    if (p.age > lifetime) {
        start_on_letter(p);
        motes_jump();
    }
}

vec4 shade(Particle p) {
    float gone = clamp(p.age / lifetime, 0.0, 1.0);
    float alpha = p.age < 0.0 ? 0.6 : (0.15 + 2.2 * gone) * (1.0 - gone * gone);
    // A few grains carry most of the light, so that the letters glitter.
    float grain = pow(random1(), 60.0);
    alpha *= p.age < 0.0 ? 0.06 + 55.0 * grain : 0.85 + 14.0 * grain;
    return vec4(mix(hot, cold, smoothstep(0.0, 0.45, gone)), alpha);
}
