// Draws the drops that `fluid` has saved, with no tank and no scenery.
struct Particle { vec3 position; vec3 velocity; float density; float foam; };

uniform float radius; // That of `fluid`.

void update(inout Particle p) {}

vec4 shade(Particle p) {
    vec3 water = mix(vec3(0.004, 0.06, 0.1), vec3(0.02, 0.24, 0.27), min(length(p.velocity), 1.0));
    return vec4(mix(water, vec3(0.9), p.foam), 1.0);
}

float draw_radius(Particle p) {
    return 0.357 * radius;
}
