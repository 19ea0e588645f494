// A small moon clears a gap in a planet's rings. Each grain that passes it is tugged into an oval, tilted orbit, which
// swings out and back once in each round. Grains nearer the gap pass more slowly, so their swings lie closer together, and the
// edges fold into a frill. The view goes round with the moon.
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
    float orbit; // Its radius less the moon's, which is 1.
    float angle; // From the moon, in radians.
};

uniform float tug = 1.0;     // [0, 2] Of the moon
uniform float damping = 1.2; // [0, 6] How soon collisions calm the grains
uniform float tilt = 0.7;    // [0, 2] Of the moon's orbit, which lifts the frill

const vec3 MOON = vec3(1.0, 0.0, 0.0);
const float MOON_RADIUS = 0.003;
const float GAP = 0.024, SHEAR = 0.45; // A grain drifts SHEAR × its orbit for each radian of its swing.
const float FIRST = -1.7, ARC = 2.2;   // Only this part of the rings is kept.

#pragma motes default simulation.count = 8M
#pragma motes default camera.position = 1.25, 0.16, 0.2
#pragma motes default camera.target = 0.96, 0, -0.17
#pragma motes default camera.fov = 26
#pragma motes default camera.roll = -12
#pragma motes default render.bloom = 0.1

bool is_moon() {
    return sim.id % 9000u == 8999u;
}

void place(inout Particle p) {
    float side = sign(p.orbit), past = max(-p.angle * side, 0.0), phase = past / (SHEAR * abs(p.orbit));
    float swing = tug * 0.0003 / (abs(p.orbit) + 0.012) * exp(-damping * past) * smoothstep(0.0, 2.5, phase);
    float radius = 1.0 + p.orbit - side * swing * sin(phase), angle = p.angle + side * swing * (1.0 - cos(phase));
    p.position = vec3(radius * cos(angle), tilt * swing * sin(phase + 0.8), radius * sin(angle));
}

void spawn(inout Particle p) {
    p.orbit = (random1() < 0.45 ? -1.0 : 1.0) * (GAP + 0.33 * random1() * random1() * random1());
    p.angle = FIRST + ARC * random1();
    if (is_moon()) p.position = MOON + MOON_RADIUS * random_direction();
    else place(p);
}

void update(inout Particle p) {
    if (is_moon()) return;
    p.angle = FIRST + mod(p.angle - FIRST - 2.0 * SHEAR * p.orbit * sim.dt, ARC);
    place(p);
}

// Noise parts the rings into ringlets. The moon is lit from one side.
vec4 shade(Particle p) {
    if (is_moon()) {
        vec3 normal = (p.position - MOON) / MOON_RADIUS;
        float facing = max(dot(normal, normalize(camera_position() - MOON)), 0.0);
        return vec4(1.0, 0.9, 0.8, 40.0 * facing * max(dot(normal, vec3(-0.3, 0.55, 0.78)), 0.0));
    }
    float ringlets = noise(vec3(14.0 * p.orbit, 0.5, 0.5)) + 0.8 * noise(vec3(90.0 * p.orbit, 1.5, 0.5)) + 1.3 * noise(vec3(600.0 * p.orbit, 2.5, 0.5));
    vec3 color = mix(vec3(0.25, 0.5, 0.9), vec3(1.0, 0.72, 0.42), smoothstep(-0.5, 0.3, ringlets));
    float ends = smoothstep(0.0, 0.7, p.angle - FIRST) * smoothstep(0.0, 0.2, FIRST + ARC - p.angle);
    return vec4(color, (p.orbit > 0.0 ? 2.8 : 1.0) * ends * exp(1.8 * ringlets - 9.0 * abs(p.orbit)));
}
