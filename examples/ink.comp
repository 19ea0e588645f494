// A drop of ink sinks through water as a vortex ring, which breaks into smaller rings, and those into smaller again.
// The particles glow, and a post pass turns their light into the share of daylight that the ink stops.
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/shapes.glsl>

struct Particle {
    vec3 position;
    float blend; // From the first ink to the second.
};

struct Ring {
    vec3 centre;
    vec3 push; // The water's velocity there.
    float size;
};

uniform float roll = 3.3;     // [1, 6] How much faster the water goes through a ring than the ring sinks
uniform float splay = 1.9;    // [0, 2] How far a ring's children lean out
uniform float eddies = 0.015; // [0, 0.2]
uniform vec3 first = vec3(0.04, 0.12, 0.33); // [color] A thin film of one ink
uniform vec3 second = vec3(0.93, 0.16, 0.06); // [color] And of the other
uniform vec3 paper = vec3(0.9, 0.87, 0.8);    // [color]

const int CHILDREN = 5, GENERATIONS = 3;
const float STAGE = 3.0, PERIOD = 13.0; // Seconds between generations, and between drops.
const vec3 DROPPER = vec3(0.0, 1.0, 0.0);
const float FIRST_SIZE = 0.36;

#pragma motes grid Ring rings size=31
#pragma motes passes sink drift
#pragma motes post stain
#pragma motes default simulation.count = 4M
#pragma motes default camera.position = 0, 0.55, 5
#pragma motes default camera.target = -0.05, -0.28, 0
#pragma motes default camera.fov = 24
#pragma motes default render.bloom = 0
#pragma motes default render.tone = none

float chance(int ring, int which) {
    return hash(ivec3(ring, which, sim.seed + 8u + 977u * uint(sim.time / PERIOD))) - 0.5;
}

// Ring 0 is the first, and the children of ring n are the five after 5n. Each starts on its parent's rim.
void sink(inout Ring r) {
    int own = int(sim.id), parent = (own - 1) / CHILDREN, line[GENERATIONS] = {0, own > CHILDREN ? parent : own, own};
    int generation = own == 0 ? 0 : own > CHILDREN ? 2 : 1;
    vec3 heading = vec3(0.0, -1.0, 0.0);
    r = Ring(DROPPER, vec3(0.0), FIRST_SIZE);
    for (int i = 0; i <= generation; i++) {
        if (i > 0) {
            float turns = (float(line[i]) + 0.6 * chance(line[i], 0)) / float(CHILDREN);
            float angle = 6.2831853 * turns + 7.0 * chance(line[i - 1], 3);
            vec3 outward = frame_along(heading, vec3(0.0, -0.1, -1.0)) * vec3(cos(angle), sin(angle), 0.0);
            r.centre += 0.75 * r.size * outward;
            r.size *= 0.6 * (1.0 + 0.5 * chance(line[i], 1));
            heading = normalize(heading + splay * outward + vec3(0.0, -0.4, 0.0));
        }
        // It speeds up and slows down again, in a little more than a stage.
        float share = clamp((mod(sim.time + 0.5 * sim.dt, PERIOD) / STAGE - float(i)) / 1.3, 0.0, 1.0);
        float way = (1.0 + 0.9 * chance(line[i], 2)) * 1.3 * sqrt(r.size);
        r.centre += heading * way * smoothstep(0.0, 1.0, i < generation ? 0.93 : share);
        r.push = roll * heading * way * 6.0 * share * (1.0 - share) / (1.3 * STAGE);
    }
}

// The drop is a few shells, one inside another.
void spawn(inout Particle p) {
    vec3 way = random_direction();
    float shell = floor(3.0 * random1() * random1());
    p.position = DROPPER + FIRST_SIZE * (0.9 - 0.17 * shell) * way;
    p.blend = smoothstep(0.45, 0.6, way.x - 0.3 * way.y + 0.25 * shell);
    // Some of the ink is in a thread, which the drop has left behind.
    float height = 1.2 * random1();
    vec2 aside = (0.015 + 0.1 * exp(-4.0 * height)) * normalize(way.xz + 1e-9);
    if (random1() < 0.16) p.position = DROPPER + vec3(aside.x, 0.25 + height, aside.y);
}

// As the curl of a field, this neither gathers the ink nor thins it.
vec3 flow(vec3 place) {
    vec3 sum = eddies * curl_noise(2.0 * place + 8.0 + float(sim.seed % 256u));
    for (int i = 0; i < rings_size.x; i++) {
        Ring r = rings_cell(ivec3(i, 0, 0));
        vec3 away = (place - r.centre) / r.size;
        float square = dot(away, away);
        if (r.push != vec3(0.0)) sum += (r.push * (1.0 - square) + dot(r.push, away) * away) * exp(-square);
    }
    return sum;
}

void drift(inout Particle p) {
    p.position += sim.dt * flow(p.position + 0.5 * sim.dt * flow(p.position));
    if (floor((sim.time + sim.dt) / PERIOD) == floor(sim.time / PERIOD)) return;
    spawn(p);
    motes_jump();
}

// What the ink takes out of each colour.
vec4 shade(Particle p) {
    float left = smoothstep(0.0, 2.5, PERIOD - mod(sim.time, PERIOD));
    return vec4(-log(max(mix(first, second, p.blend), 0.001)), 1.6 * left);
}

vec4 stain(vec2 uv) {
    return vec4(paper * exp(-motes_picture(uv).rgb), 1.0);
}
