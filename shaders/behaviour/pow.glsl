// NVIDIA's compiler turns pow(x, 2.0) and pow(x, 3.0) into products of copies of x, and pow(x, 0.0) into 1. So
// pow(random1(), 2.0) would multiply two random numbers. Where an argument may have an effect, the host calls this
// instead. It keeps the products, which shaders rely on for a negative x.
#ifdef MOTES_MESA
#define motes_pow pow
#else
#define MOTES_POW(T) T motes_pow(T x, T y) { return y == T(2.0) ? x * x : y == T(3.0) ? x * x * x : pow(x, y); }
MOTES_POW(float)
MOTES_POW(vec2)
MOTES_POW(vec3)
MOTES_POW(vec4)
#endif
