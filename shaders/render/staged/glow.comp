// Draws staged dots as light.
#define MOTES_MERGE
#define MOTES_DRAW_DOT motes_glow_with_tail
#include "head.glsl"
#include <render/glow.glsl>
#include <render/tail.glsl>
#include "main.glsl"
