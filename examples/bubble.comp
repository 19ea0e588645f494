// A soap bubble. Particles carry the film's thickness round its eddies. Light is mirrored by both faces of the film, and
// the two reflections cancel some colours, by how thick it is.
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
    float thickness; // In micrometres.
};

struct Vortex {
    vec3 centre;
    float spin;
};

struct Air { vec3 velocity; };

uniform float stirring = 1.0;  // [0, 3]
uniform float draining = 0.03; // [0, 1] How fast the film settles, thin at the top and thick below
uniform float thickness = 0.5; // [0.1, 2] In micrometres, a little below the middle
uniform int side = 96;         // Cells across the air

const float INDEX = 1.33; // Of refraction.

#pragma motes grid Vortex vortices size=400
#pragma motes grid Air air size=side,side,side box=1.05
#pragma motes passes circle blow drift
#pragma motes post reflect_lamp
#pragma motes default simulation.count = 4M
#pragma motes default camera.position = 0, 0.55, 4
#pragma motes default camera.target = -0.04, 0.51, 0
#pragma motes default camera.fov = 19.5
#pragma motes default render.bloom = 0.1

void spawn(inout Vortex v) {
    v = Vortex(random_direction(), sim.id % 2u == 0u ? 1.0 : -1.0);
}

void circle(inout Vortex v) {
    v.centre = normalize(v.centre + sim.dt * air_at(v.centre).velocity);
}

// A few vortices are large, and most are small. Only the cells beside the film are needed.
void blow(inout Air a) {
    vec3 at = air_centre(sim.cell), sum = vec3(0.0);
    if (abs(length(at) - 1.0) > 5.76 / float(side)) return;
    at = normalize(at + 1e-12);
    for (int i = 0; i < vortices_size.x; i++) {
        Vortex v = vortices_cell(ivec3(i, 0, 0));
        float size = 0.55 * pow(float(i + 2), -0.5);
        vec3 away = (at - v.centre) / size;
        float fade = 1.0 / (1.0 + dot(away, away));
        sum += v.spin * cross(at, away) * fade * fade * pow(size, 0.6);
    }
    a.velocity = stirring * (0.8 * sum * (1.0 - smoothstep(0.2, 1.25, at.y)) + 0.1 * sin(6.0 * at.y) * vec3(at.z, 0.0, -at.x));
}

float settled(vec3 place) {
    return thickness * pow(acos(clamp(place.y, -1.0, 1.0)) / 1.8, 1.7);
}

void spawn(inout Particle p) {
    p.position = random_direction();
    p.thickness = settled(p.position) * (1.0 + 0.22 * noise(vec3(3.0, 22.0, 3.0) * p.position) + 0.1 * noise(19.0 * p.position));
}

void drift(inout Particle p) {
    vec3 midway = p.position + 0.5 * sim.dt * air_at(p.position).velocity;
    p.position = normalize(p.position + sim.dt * air_at(midway).velocity + 1e-12);
    p.thickness = mix(settled(p.position), p.thickness, exp(-draining * sim.dt));
}

// The near side adds its thickness to red, and counts itself in green.
vec4 shade(Particle p) {
    return vec4(p.thickness, 1.0, 0.0, 20.0 * float(dot(p.position, camera_position()) > 0.95));
}

// The mean of the particles round a place in the picture, from far enough to span the gaps between them.
float thickness_at(vec2 uv) {
    float pixels = 2.0 * sim.resolution.y * sim.projection[1][1] / length(camera_position()) * inversesqrt(float(sim.count));
    vec2 sums = vec2(0.0), gap = max(pixels, 1.0) / sim.resolution;
    for (float y = -2.0; y <= 2.0; y++)
        for (float x = -2.0; x <= 2.0; x++) sums += exp(-1.2 * (x * x + y * y)) * motes_picture(uv + vec2(x, y) * gap).rg;
    return sums.r / max(sums.g, 1e-6);
}

// What is left of white light when one of its two reflections goes twice `path` further.
vec3 interference(float path) {
    vec3 sum = vec3(0.0), white = vec3(0.0);
    for (float wavelength = 0.41; wavelength < 0.69; wavelength += 0.015) {
        vec3 off = (wavelength - vec3(0.61, 0.545, 0.455)) / vec3(0.04, 0.04, 0.035), seen = exp(-off * off);
        float swing = sin(6.2831853 * path / wavelength);
        sum += seen * swing * swing;
        white += seen;
    }
    return sum / white;
}

vec4 reflect_lamp(vec2 uv) {
    vec3 eye = camera_position(), ray = normalize(camera_ray(uv)), nearest = eye - dot(eye, ray) * ray;
    float facing = sqrt(max(1.0 - dot(nearest, nearest), 0.0));
    vec3 color = interference(thickness_at(uv) * sqrt(INDEX * INDEX - 1.0 + facing * facing));
    // A wide lamp is above, and where that ends there is the blue of a dark room. A narrow one behind lights the rim.
    vec3 way = reflect(ray, nearest - facing * ray);
    float lamp = smoothstep(-0.7, 1.0, dot(way, normalize(vec3(-0.05, 0.8, 0.25))));
    vec3 light = pow(vec3(lamp), vec3(2.0, 2.2, 1.55)) + vec3(0.003, 0.004, 0.02);
    float mirrored = (1.15 + 3.0 * pow(1.0 - facing, 3.0)) * smoothstep(0.0, 0.03, facing);
    float rim = exp(90.0 * (dot(way, ray) - 1.0) + 1.6 * dot(nearest, vec3(-0.9, 0.44, 0.0)) - 1.5);
    color = color * sqrt(color) + vec3(0.0, 0.04 * color.b * color.b, 0.0); // Calms the deepest blue.
    return vec4(mirrored * (color * light + rim * (vec3(0.2, 0.27, 0.35) + color)), 0.0);
}
