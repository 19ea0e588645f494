#version 430
#extension A : require
#define N 2
#define ONCE(s) do { s; } while (false)
struct Particle { vec3 position; int a, b; };
const int M = (N);
uniform float r = f(1, 2), s[M]; // [0, 1] Help
uniform vec3 c; /* [color] */
#pragma motes neighbours radius=r box=1.0 wrap
#pragma motes passes a:still b
#pragma motes dt 1/60
void a(inout Particle p) { for_each_neighbour(n) if (x) ONCE(y); else motes_print(n.id); }
void b(inout Particle p) { for (int i = 0; i <= s.length(); i++) while (bool k = g(i)) i--; }
#if 1
vec4 shade(Particle p) { return motes_load(0u).c; }
#endif
