// The behaviour's program for GL_POINTS: it makes a vertex of each particle.
#ifndef MOTES_CUSTOM_DRAW
#include <render/programs/particle_dot.glsl>

layout(std430) restrict writeonly buffer motes_Dots { vec4 motes_vertices[]; };
uniform uint motes_batch_first, motes_batch_count;
uniform float motes_gain;

void motes_main(uint index) {
    if (index >= motes_batch_count) return;
    motes_guard_begin();
    motes_Dot spot;
    bool seen = motes_project(motes_batch_first + index, false, true, spot);
    motes_vertices[2u * index] = vec4(seen ? 2.0 * spot.centre / vec2(motes_size) - 1.0 : vec2(9.0), 0.0, 1.0);
    motes_vertices[2u * index + 1u] = vec4(seen ? motes_gain * spot.color : vec3(0.0), 1.0);
}
#endif
