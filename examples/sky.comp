// A night sky to put behind other layers. The stars are particles, and a post pass adds the moon and clouds.
#include <motes/noise.glsl>
#include <motes/random.glsl>
#include <motes/vector.glsl>
#include <motes/view.glsl>

struct Particle {
    vec3 position;
};

uniform vec3 moon = vec3(-0.25, 0.4, -1.0);     // [-1, 1] The way to it
uniform vec3 moonlight = vec3(0.62, 0.78, 1.0); // [color]
uniform vec3 night = vec3(0.001, 0.003, 0.011); // [color]
uniform float cloud = 0.5;                      // [0, 1] The share of the sky that is covered
uniform float dip = 0.0;                        // [0, 0.2] How far the horizon is below the level, in radians

#pragma motes post moonlit
#pragma motes default simulation.count = 6000
#pragma motes default camera.position = 0, 0, 3
#pragma motes default camera.target = 0, 0.6, 0

void spawn(inout Particle p) {
    p.position = 60.0 * random_direction();
    p.position.y = abs(p.position.y);
}

void update(inout Particle p) {}

float draw_radius(Particle p) {
    return 0.04;
}

vec4 shade(Particle p) {
    return vec4(moonlight, 0.05 + 2.0 * pow(random1(), 14.0));
}

float rough_noise(vec3 place) {
    float sum = 0.0;
    for (int i = 0; i < 6; i++) sum += noise(place * pow(2.1, float(i))) * pow(0.55, float(i));
    return sum;
}

// How thick the cloud is along a ray. It lies in one flat sheet overhead.
float cloud_along(vec3 ray, float height) {
    vec2 at = ray.xz / (abs(height) + 0.12);
    float shape = rough_noise(vec3(at * vec2(0.9, 1.3) + vec2(0.02 * sim.time, 0.0), 5.3));
    return smoothstep(-0.12, 0.75, shape + 2.0 * cloud - 1.0);
}

vec4 moonlit(vec2 uv) {
    const float RADIUS = 0.026;
    vec3 ray = normalize(camera_ray(uv));
    float apart = distance(ray, safe_normalize(moon)), height = ray.y + dip, thickness = cloud_along(ray, height);
    float disc = 1.0 - smoothstep(0.96 * RADIUS, RADIUS, apart);
    float seas = disc > 0.0 ? smoothstep(-0.15, 0.3, rough_noise(30.0 * ray)) : 0.0;
    vec3 clear = mix(motes_picture(uv).rgb, vec3(1.0, 0.97, 0.9) * (2.4 - 1.5 * seas), disc);
    clear += night + moonlight * (0.3 * exp(-20.0 * apart) + 0.015 * exp(-3.5 * apart));
    // Thin cloud shines with the moon behind it, and thick cloud is dark.
    vec3 lit = 0.6 * night + moonlight * exp(-5.0 * thickness) * (0.03 + 2.0 * exp(-6.5 * apart));
    vec3 color = mix(lit, clear, exp(-5.0 * thickness));
    color = mix(color, 3.0 * night + moonlight * 0.16 * exp(-7.0 * apart), exp(-14.0 * abs(height)));
    return vec4(mix(night + 0.3 * exp(40.0 * min(height, 0.0)) * color, color, smoothstep(-0.001, 0.001, height)), 0.0);
}
