// The first pass, which needs fewer registers without the code of the second.
#define motes_second_pass 0u
#include "draw.glsl"
