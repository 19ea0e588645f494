// The behaviour's program for glowing dots.
#ifndef MOTES_CUSTOM_DRAW
#ifdef MOTES_ENTRY_motes_tail
#define MOTES_TAILS
#endif
#include "particle_dot.glsl"
#include <render/frame.glsl>
#include <render/glow.glsl>

#define MOTES_DOT_IS_SOFT true
#define MOTES_DOT_SHINES true
#ifdef MOTES_TAILS
#include <render/tail.glsl>
#define MOTES_DRAW_DOT motes_glow_with_tail
#else
#define MOTES_DRAW_DOT motes_glow
#endif
#include "draw_dots.glsl"
#endif
