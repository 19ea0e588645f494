// Sprites in random order over the whole picture and at many depths, each 16 of its 1080 rows wide.
#include <motes/random.glsl>
#include <motes/view.glsl>

struct Particle { vec3 position; vec3 right; vec3 color; };

uniform sampler2D puff; // [image]

void spawn(inout Particle p) {
    float depth = 3.0 + 2.0 * random1(), angle = 6.2831853 * random1();
    p.position = camera_position() + depth * camera_ray(random2());
    p.right = 8.0 * 2.0 * depth / sim.projection[1][1] / 1080.0 * vec3(cos(angle), sin(angle), 0.0);
    p.color = 0.2 + 0.8 * random3();
}

void update(inout Particle p) {}

void draw(Particle p) {
    vec3 up = vec3(-p.right.y, p.right.x, 0.0);
    motes_sprite(p.position, camera_axes() * p.right, camera_axes() * up, puff, vec4(p.color, 0.5));
}
