// The behaviour's program for glowing dots.
#ifndef MOTES_CUSTOM_DRAW
#include "particle_dot.glsl"
#include <render/frame.glsl>
#include <render/glow.glsl>

#define MOTES_DOT_IS_SOFT true
#define MOTES_DOT_SHINES true
#define MOTES_DRAW_DOT motes_glow
#include "draw_dots.glsl"
#endif
