// The memory limit: every word is read and written in place, and nothing else is done.
struct Particle { vec3 position; vec4 more; float count; };

void update(inout Particle p) {
    p.position += 1.0;
    p.more += 1.0;
    p.count += 1.0;
}
