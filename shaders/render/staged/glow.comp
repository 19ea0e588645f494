#define MOTES_GLOW
#define MOTES_MERGE
#define DRAW motes_glow
#include "staged.glsl"
