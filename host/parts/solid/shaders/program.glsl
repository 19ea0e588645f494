// The behaviour's program for spheres.
#ifndef MOTES_CUSTOM_DRAW
#include <render/programs/particle_dot.glsl>
#include <render/frame.glsl>
#include "solid.glsl"

#define MOTES_DOT_IS_SOFT false
#define MOTES_DOT_SHINES false
#define MOTES_DRAW_DOT motes_solid
#include <render/programs/draw_dots.glsl>
#endif
