// Makes a dot of a particle, with the behaviour's `shade` and `draw_radius`.
#include <render/dot.glsl>
#include <render/project.glsl>

#ifdef MOTES_TAILS
vec3 motes_tail_end; // Of the last particle to be projected.
#endif

// `soft` and `shines` are as for motes_place_dot.
bool motes_project(uint slot, bool soft, bool shines, out motes_Dot spot) {
    Particle p;
    if (!motes_begin_particle(slot, p)) return false;
    vec4 color = motes_shade(p);
    float radius = motes_draw_radius(p);
#ifdef MOTES_TAILS
    motes_tail_end = p.position + motes_tail_of(p);
#endif
    if (!motes_guard_check() || !motes_finite(p.position) || !motes_finite(color.rgb) ||
        !motes_finite(vec3(color.a, radius * motes_point_scale, 0.0)))
        return false;
    return motes_place_dot(p.position, radius, color, motes_id, soft, shines, spot);
}
