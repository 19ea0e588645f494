// Cherry petals on a whirl of wind. Each is a sprite, cut out of an atlas and lit from behind.
#include <motes/light.glsl>
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/shapes.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    float turn; // How far it has tumbled, in radians.
};

uniform sampler2D petals;  // [image petals.png] Sprites side by side
uniform int kinds = 4;     // [1, 16] How many the picture holds
uniform float size = 0.028; // [0.005, 0.2] Half of a petal's length
uniform float wind = 0.6;  // [0, 2]
uniform float whirl = 1.6; // [0, 4] How fast the wind turns round its own path

#pragma motes post sky
#pragma motes default simulation.count = 7000
#pragma motes default camera.position = 0.1, -0.2, 3
#pragma motes default camera.target = 0.2, 0.03, 0
#pragma motes default camera.fov = 41
#pragma motes default render.look = solid
#pragma motes default render.sun = 0.6, 0.38, -0.7
#pragma motes default render.shadow = 0.92
#pragma motes default render.occlusion = 0.6
#pragma motes default render.aperture = 0.06
#pragma motes default render.focus = 2.45

const float REACH = 5.0; // Petals blow from this far left to this far right.

// The wind's path rises as it comes toward the camera.
vec3 path(float x) {
    return vec3(x, 0.16 * x + 0.3 * sin(1.15 * x) - 0.12, 0.42 * x - 0.1 * x * x + 0.35);
}

// The gust's half width. It starts narrow, and opens as it goes.
float spread(float x) {
    return 0.15 * exp(0.55 * min(x, 2.0));
}

// Most start on a flat band, which the whirl then twists. A few stray far.
vec3 somewhere_at(float x) {
    float angle = whirl * x + 0.6, across = 1.3 * random_normal();
    return path(x) + spread(x) * (across * vec3(0.0, cos(angle), sin(angle)) + (1.0 + 14.0 * pow(random1(), 14.0)) * vec3(0.0, random_in_ball().yz));
}

void spawn(inout Particle p) {
    p.position = somewhere_at(REACH * (2.0 * random1() - 1.0));
    p.turn = 6.2831853 * random1();
}

// A petal keeps its place in the gust, which carries it along, turns and opens. Eddies nudge it.
void update(inout Particle p) {
    float x = p.position.x + wind * sim.dt, angle = whirl * wind * sim.dt;
    vec2 off = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (p.position - path(p.position.x)).yz;
    vec3 next = path(x) + vec3(0.0, off) * spread(x) / spread(p.position.x);
    vec3 air = 0.25 * spread(x) * curl_noise(1.4 * p.position + vec3(0.0, 0.0, 0.3 * sim.time));
    if (sim.pointer_down) air += 4.0 * (p.position - sim.pointer) * exp(-3.0 * distance(p.position, sim.pointer));
    p.velocity = (next - p.position) / max(sim.dt, 1e-6) + wind * air;
    p.position += p.velocity * sim.dt;
    p.turn += (1.0 + 3.0 * hash(ivec3(sim.id))) * length(p.velocity) * sim.dt;
    if (abs(p.position.x) > REACH) {
        p.position = somewhere_at(-REACH + 0.01);
        motes_jump();
    }
}

void draw(Particle p) {
    // Each tumbles about an axis of its own.
    mat3 frame = frame_along(random_direction(), random_direction());
    vec3 right = cos(p.turn) * frame[0] + sin(p.turn) * frame[1], up = frame[2];
    float half_side = size * (0.7 + 0.6 * random1()) * (1.0 - smoothstep(REACH - 0.5, REACH, abs(p.position.x)));
    float kind = floor(float(kinds) * random1());
    vec4 region = vec4(kind, 0.0, kind + 1.0, 1.0) / vec2(kinds, 1.0).xyxy;
    vec3 tint = mix(vec3(1.0), vec3(1.0, 0.55, 0.68), random1() * random1());
    motes_sprite(p.position, half_side * right, half_side * up, petals, region, vec4(tint, 1.0));
}

// Shafts of low sunlight in a dark garden.
vec3 sky_toward(vec3 direction) {
    const vec3 TO_SUN = normalize(vec3(0.6, 0.38, -0.7));
    float apart = distance(direction, TO_SUN);
    vec3 around = (direction - TO_SUN) / (apart + 1e-4);
    float shafts = smoothstep(-0.7, 0.9, noise(3.5 * around + 0.05 * sim.time) + 0.4 * noise(9.0 * around));
    return vec3(0.002, 0.003, 0.008) + (0.35 + shafts) * (vec3(0.02, 0.022, 0.07) * exp(-2.6 * apart) + vec3(5.0, 3.4, 3.0) * exp(-11.0 * apart));
}

// A petal in the sunbeam glows nearly white, and one outside it or in the shade of others is deep rose.
vec3 light(motes_surface s) {
    vec3 color = sun_light(s, vec3(3.2, 3.2, 2.7), 0.25) + sun_through(s, vec3(3.6, 3.6, 3.0));
    color *= 0.06 + 1.25 * smoothstep(-1.3, 0.9, s.position.x + 1.1 * s.position.y) * smoothstep(-0.9, 0.3, s.position.y);
    color += ambient_light(s, vec3(0.14, 0.09, 0.26), vec3(0.16, 0.02, 0.07));
    return haze(s, color, sky_toward(-s.to_camera), 2.8, 0.9);
}

vec4 sky(vec2 uv) {
    vec4 near = motes_picture(uv);
    return near + (1.0 - near.a) * vec4(sky_toward(normalize(camera_ray(uv))), 1.0);
}
