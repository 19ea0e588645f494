// A spiral galaxy. Its arms are a standing wave that the stars pass through, and its dust dims the stars behind.
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
    float youth; // 0 in the bulge. Above BLUE, a star is young, and close to the plane.
};

// A map of the disc.
struct Gas {
    float dust;
    float clusters; // Of young stars.
    float nebulae;
};

uniform float winding = 3.6; // [1, 8] How tightly the arms coil
uniform float dust = 1.0;    // [0, 3]
uniform int side = 2000;     // Cells across the map

const float RIM = 1.5, BLUE = 0.55;

#pragma motes grid Gas gas size=side,side box=RIM
#pragma motes default simulation.count = 4M
#pragma motes default camera.position = 0, 1.6, 2.7
#pragma motes default camera.target = 0.1, -0.03, 0
#pragma motes default camera.fov = 24
#pragma motes default camera.roll = 22
#pragma motes default render.bloom = 0.1
#pragma motes default render.exposure = 1.4

vec2 turned(vec2 place, float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * place;
}

float clouds(vec2 place, float kind) {
    float sum = 0.0;
    for (float size = 1.0; size < 40.0; size *= 2.1)
        sum += noise(vec3(size * place, kind + size + float(sim.seed % 64u))) * pow(size, -0.45);
    return sum;
}

// The arms are logarithmic spirals. Across each lie first a lane of dust, then nebulae, and then young stars.
void spawn(inout Gas g) {
    vec2 at = gas_centre(sim.cell).xy;
    float radius = length(at), twist = winding * log(radius + 0.08);
    vec2 sheared = turned(at, -0.45 * twist), unwound = turned(at, -twist);
    vec2 warp = vec2(clouds(5.0 * at, 11.0), clouds(5.0 * at, 23.0));
    float phase = 2.0 * atan(unwound.y, unwound.x) + 0.9 * clouds(1.8 * sheared, 0.0) * (0.4 + radius);
    float arm = exp(2.4 * (cos(phase) - 1.0)), lane = exp(5.0 * (cos(phase - 0.8) - 1.0));
    float threads = exp(-3.0 * abs(clouds((4.0 * sheared + 0.1 * warp) / (0.35 + 0.5 * radius), 5.0)));
    float disc = smoothstep(0.02, 0.22, radius) * exp(-1.2 * radius * radius);
    g.dust = disc * (3.0 * lane + 0.9) * threads * threads * exp(1.5 * clouds(7.0 * sheared, 7.0));
    g.clusters = smoothstep(0.12, 0.5, radius) * (0.035 + 1.4 * arm) * exp(1.3 * clouds(6.0 * sheared, 13.0));
    g.clusters *= 0.6 * exp(2.2 * clouds(28.0 * at, 19.0));
    float knot = max(0.7 * clouds(45.0 * at, 17.0) + noise(vec3(11.0 * at, 0.5)) - 0.5, 0.0);
    g.nebulae = smoothstep(0.15, 0.4, radius) * exp(4.0 * (cos(phase - 0.35) - 1.0)) * knot * knot;
}

// A few stars lie outside the galaxy, at any count.
bool is_stray() {
    return sim.id < min(7000u, sim.count / 20u);
}

void spawn(inout Particle p) {
    p.youth = random1() < 0.16 ? 0.0 : random1();
    float radius = -log(max(random1() * random1(), 1e-9)) * (p.youth > BLUE ? 0.33 : 0.24);
    p.position.xz = turned(vec2(radius, 0.0), 6.2831853 * random1());
    p.position.y = (p.youth > BLUE ? 0.003 : 0.022) * random_normal();
    if (p.youth == 0.0) p.position = 0.55 * radius * sqrt(radius) * random_direction() * vec3(1.0, 0.65, 1.0);
    if (is_stray()) p.position = 3.0 * random_in_ball();
}

// Stars go round at the same speed at any radius, except in the core.
void update(inout Particle p) {
    p.position.xz = turned(p.position.xz, -0.03 * sim.dt / (length(p.position.xz) + 0.1));
}

vec4 shade(Particle p) {
    if (is_stray()) {
        float brightness = 3e-6 * float(sim.count) * exp(1.8 * random_normal());
        return vec4(mix(vec3(1.0, 0.6, 0.35), vec3(0.5, 0.7, 1.0), random1()), brightness);
    }
    Gas here = gas_at(vec3(p.position.xz, 0.0));
    vec3 old = mix(vec3(1.0, 0.62, 0.3), vec3(0.14, 0.15, 0.24), smoothstep(0.05, 0.7, length(p.position)));
    vec3 young = vec3(0.65, 1.6, 3.6) * here.clusters + vec3(90.0, 17.0, 30.0) * here.nebulae;
    vec3 color = p.youth > BLUE ? young : old * (0.8 + 0.25 * here.clusters);
    float giants = 120000.0 / float(sim.count); // A few stars outshine the rest.
    if (random1() < giants) color *= 1.0 + (p.youth > BLUE ? 12.0 : 0.7) * pow(random1(), 14.0) / giants;

    // The dust is a thin sheet, and takes out more blue than red.
    vec3 to_eye = normalize(camera_position() - p.position);
    float slant = max(abs(to_eye.y), 0.1), depth = -p.position.y * sign(to_eye.y);
    float thickness = dust * gas_at(vec3(p.position.xz + to_eye.xz * depth / slant, 0.0)).dust / slant;
    vec3 through = exp(-vec3(0.7, 1.0, 1.4) * thickness * smoothstep(-0.04, 0.01, depth));
    return vec4(color * through, 1.0 - smoothstep(0.7 * RIM, RIM, length(p.position)));
}
