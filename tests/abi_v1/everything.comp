struct Particle { vec3 position; int kind; uint tag; };

uniform float speed;

void spawn(inout Particle p) {
    p.position.x = 100.0;
    p.tag = 10u;
}

void update(inout Particle p) { p.position.z += speed * sim.dt; }
