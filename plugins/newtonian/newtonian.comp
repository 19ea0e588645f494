// Free flight in a box.
#include <motes/bounds.glsl>
#include <motes/color.glsl>
#include <motes/random.glsl>

struct Particle {
    vec3 position;
    vec3 velocity;
    vec3 color;
};

uniform vec3 gravity = vec3(0.0);          // [-4, 4] Acceleration
uniform vec3 bounds = vec3(1.6, 1.0, 1.0); // [0.1, 4] Half the size of the box
uniform float restitution = 1.0;           // [0, 1] The speed that a bounce leaves
uniform float start_speed = 0.45;          // [0, 3] Of every particle at the start
uniform float start_size = 0.9;            // [0, 1] The part of the box that they start in
uniform int sheets = 5;                    // [1, 24] How many they start in
uniform float spread = 0.05;               // [0, 2] How much a sheet fans out as it flies

// Each takes a random place on one of a few rippled sheets. Neighbours there have nearly the same
// velocity and colour, so a sheet stays thin and bright while the walls fold it.
void spawn(inout Particle p) {
    float sheet = (floor(random1() * float(sheets)) + 0.5) / float(max(sheets, 1));
    float y = 1.0 - 2.0 * sheet, turn = 2.4 * sheet * float(sheets);
    vec3 ahead = vec3(sqrt(1.0 - y * y) * vec2(cos(turn), sin(turn)), y).xzy;
    vec3 side = normalize(cross(ahead, vec3(0.3, 0.5, 0.8))), up = cross(side, ahead);

    float radius = sqrt(random1()), angle = 6.2831853 * random1();
    vec2 at = radius * vec2(cos(angle), sin(angle));
    vec3 across = at.x * side + 0.6 * at.y * up;
    float ripple = sin(5.0 * at.x + turn) * cos(3.0 * at.y + 2.0 * at.x);
    p.position = start_size * bounds * (0.8 * across + (0.45 + 0.12 * ripple) * ahead);
    p.velocity = start_speed * normalize(ahead + spread * (across + cross(ahead, across) * ripple * 0.5));
    p.color = min(oklch(0.68, 0.22, 0.58 + 0.6 * sheet + 0.08 * at.x), 1.0);
}

void update(inout Particle p) {
    // Under a condition, a velocity is written to memory only if it has changed.
    if (gravity != vec3(0.0)) p.velocity += gravity * sim.dt;
    p.position += p.velocity * sim.dt;
    bounce(p.position, p.velocity, bounds, restitution);
}
