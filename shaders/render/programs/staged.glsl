// The behaviour's program for staged dots, which it leaves in a buffer: see host/render/dots.h.
#ifdef MOTES_ENTRY_motes_tail
#define MOTES_TAILS
#endif
#include "particle_dot.glsl"

layout(std430) restrict writeonly buffer motes_Dots { motes_Dot motes_dots[]; };
uniform uint motes_batch_first, motes_batch_count;
uniform uint motes_spheres; // The dots are opaque, and do not glow.

void motes_main(uint index) {
    if (index >= motes_batch_count) return;
    motes_guard_begin();
    motes_Dot spot;
    if (!motes_project(motes_batch_first + index, motes_spheres == 0u, motes_spheres == 0u, spot)) spot.radius = 0.0;
    motes_dots[index] = spot;
}
