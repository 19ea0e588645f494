#define motes_second_pass 1u
#include "draw.glsl"
