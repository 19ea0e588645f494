struct Particle { vec3 position; };
layout(local_size_x = 64) in;
#define EACH(i) for (;;)
void g(out int i) { barrier(); }
void main() {
#ifdef A
    for (uint i = 0u; i < min(sim.count, 3u); ++i) {
#else
    do switch (x) { case 1: break; } while (x); {
#endif
        EACH(j) g(i);
    }
    motes_store(p);
}
