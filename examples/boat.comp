// A boat crosses still water at dusk. Its wake is Kelvin's: the sum of all the waves that can keep pace with it, of
// which those that set off at a wider angle are shorter. The water shows only by how its slopes mirror the sky. The
// particles are foam, and the view goes along with the boat.
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
};

struct Water { vec2 slope; };

uniform float height = 1.0; // [0, 3] Of the wake
uniform float swell = 1.0;  // [0, 3]
uniform int columns = 2048, rows = 1536;

const float WAVELENGTH = 0.29; // Of the waves that follow straight behind.
const float HULL = 0.008;      // Its half width. It makes no waves that are much shorter.
const float SPEED = 0.15, TRAIL = 1.6;
const vec3 EXTENT = vec3(2.4, 1.8, 1.0), BOW = vec3(1.2, 0.0, 0.0);

#pragma motes grid Water water size=columns,rows box=EXTENT
#pragma motes post mirror
#pragma motes default simulation.count = 60k
#pragma motes default camera.position = 1.35, -2.3, 3.5
#pragma motes default camera.target = 0.2, -0.07, 0
#pragma motes default camera.fov = 23
#pragma motes default render.point_size = 0.4
#pragma motes default render.bloom = 0.1

// `across` is the tangent of a wave's angle to the course. Short waves die away sooner.
void spawn(inout Water w) {
    vec2 behind = BOW.xy - water_centre(sim.cell).xy;
    float in_wake = smoothstep(0.0, 0.8, (behind.x + 0.02) / (abs(behind.y) + 0.03) - 1.0);
    if (in_wake == 0.0) return;
    for (float across = -6.0; across < 6.0; across += 0.006) {
        float secant = sqrt(1.0 + across * across);
        vec2 wavenumber = 6.2831853 / WAVELENGTH * secant * vec2(1.0, across);
        float phase = dot(wavenumber, behind), fading = length(wavenumber) * (0.7 * HULL + 0.0015 * length(behind));
        w.slope += 0.000042 * exp(-fading) * smoothstep(0.0, 3.0, phase) * wavenumber * cos(phase);
    }
    w.slope *= in_wake;
}

void spawn(inout Particle p) {
    p.position = BOW - vec3(0.04 + TRAIL * random1(), 0.003 * random_normal(), 0.0);
}

void update(inout Particle p) {
    p.position.x -= SPEED * sim.dt;
    p.position.xy += 0.0015 * sim.dt * curl_noise(70.0 * (p.position + vec3(SPEED * sim.time, 0.0, 0.0))).xy;
    p.position.y *= 1.0 + 0.35 * sim.dt;
    if (p.position.x > BOW.x - 0.04 - TRAIL) return;
    p.position = vec3(p.position.x + TRAIL, 0.003 * random_normal(), 0.0);
    motes_jump();
}

vec4 shade(Particle p) {
    return vec4(0.7, 0.85, 1.0, 0.14 * exp(-3.5 * (BOW.x - p.position.x)));
}

// What water mirrors as it tilts toward the sunset.
vec3 sky(float tilt) {
    vec3 color = mix(vec3(0.001, 0.003, 0.008), vec3(0.007, 0.04, 0.075), smoothstep(-0.13, 0.07, tilt));
    return color + vec3(0.9, 0.28, 0.07) * pow(smoothstep(0.0, 0.2, tilt), 2.0) + vec3(1.2, 1.0, 0.6) * smoothstep(0.13, 0.35, tilt);
}

vec4 mirror(vec2 uv) {
    vec3 ray = camera_ray(uv), at = camera_position() - ray * camera_position().z / min(ray.z, -1e-3);
    vec3 passing = vec3(at.x + SPEED * sim.time, 2.2 * at.y, 0.1 * sim.time);
    float ripple = 0.0;
    for (float size = 3.0; size < 150.0; size *= 2.5) ripple += noise(size * passing) * pow(size, -0.15);
    vec2 slope = height * water_at(at + 0.002 * swell * ripple).slope * vec2(lessThan(abs(at.xy), EXTENT.xy));
    vec3 color = sky(slope.y + 0.45 * slope.x + 0.011 * swell * ripple + 0.04 * at.y - 0.012 * at.x) + motes_picture(uv).rgb;

    // The boat has a white rim, a red deck and a cabin.
    vec2 aboard = (at.xy - BOW.xy) / vec2(0.055, 1.6 * HULL);
    float outside = max(abs(aboard.y) + pow(max(aboard.x, 0.0), 2.0), -1.25 * aboard.x) - 1.0;
    vec3 paint = outside > -0.25 || all(lessThan(abs(aboard + vec2(0.15, 0.0)), vec2(0.22, 0.5))) ? vec3(1.3, 1.15, 0.95) : vec3(0.45, 0.03, 0.01);
    color *= 1.0 - 0.8 * exp(-1.5 * max(outside, 0.0));
    return vec4(mix(paint, color, smoothstep(-0.06, 0.06, outside)), 1.0);
}
