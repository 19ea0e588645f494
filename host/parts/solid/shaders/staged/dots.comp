// Draws staged dots as spheres.
#define MOTES_DRAW_DOT motes_solid
#include <render/staged/head.glsl>
#include <solid/solid.glsl>
#include <render/staged/main.glsl>
