// Copies of a mesh, turned at random, that are spread over the whole picture. A lone one fills most of its height.
#include <motes/random.glsl>
#include <motes/shapes.glsl>
#include <motes/view.glsl>

struct Particle { vec3 position; };

uniform sampler3D shape; // [mesh]

void spawn(inout Particle p) {
    p.position = camera_position() + (3.0 + 2.0 * random1()) * camera_ray(random2());
}

void update(inout Particle p) {}

void draw(Particle p) {
    bool is_alone = sim.count == 1u;
    float size = is_alone ? 1.4 : 8.0 / sqrt(float(sim.count));
    mat4 place = mat4(size * frame_along(random_direction()));
    place[3].xyz = is_alone ? camera_position() + 4.0 * camera_ray(vec2(0.5)) : p.position;
    motes_mesh(shape, place, vec4(0.2 + 0.8 * random3(), 1.0));
}
