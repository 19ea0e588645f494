// The behaviour's program for soft dots.
#ifndef MOTES_CUSTOM_DRAW
#include <render/programs/particle_dot.glsl>
#include <render/frame.glsl>
#include "soft.glsl"

#define MOTES_DOT_IS_SOFT true
#define MOTES_DOT_SHINES false
#define MOTES_DRAW_DOT motes_soft
#include <render/programs/draw_dots.glsl>
#endif
