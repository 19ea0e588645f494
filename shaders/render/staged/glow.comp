// Draws staged dots as light.
#define MOTES_MERGE
#define MOTES_DRAW_DOT motes_glow
#include "head.glsl"
#include <render/glow.glsl>
#include "main.glsl"
