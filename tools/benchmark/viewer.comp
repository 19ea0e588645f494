// Dots that take their colours from a picture. They cost little, so that what a live picture adds can be seen.
#include <motes/random.glsl>

struct Particle { vec3 position; vec3 color; };

uniform sampler2D picture; // [image]

void spawn(inout Particle p) {
    p.position = vec3(2.0 * random2() - 1.0, 0.0);
}

void update(inout Particle p) {
    p.color = texture(picture, 0.5 + 0.5 * p.position.xy).rgb;
}
