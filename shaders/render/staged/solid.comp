#define MOTES_SOLID
#define DRAW motes_solid
#include "staged.glsl"
