// Makes a dot of a particle, with the behaviour's `shade` and `draw_radius`. A program that
// defines MOTES_TAILS first gets its `motes_tail` too.
#include <render/dot.glsl>
#include <render/project.glsl>

// `soft` and `shines` are as for motes_place_dot.
bool motes_project(uint slot, bool soft, bool shines, out motes_Dot spot) {
    Particle p;
    if (!motes_begin_particle(slot, p)) return false;
    vec4 color = motes_shade(p);
    float radius = motes_draw_radius(p);
#ifdef MOTES_TAILS
    vec3 tail_end = p.position + motes_tail_of(p);
#endif
    if (!motes_guard_check() || !motes_finite(p.position) || !motes_finite(color.rgb) ||
        !motes_finite(vec3(color.a, radius * motes_point_scale, 0.0)))
        return false;
    bool is_in_view = motes_place_dot(p.position, radius, color, motes_id, soft, shines, spot);
#ifdef MOTES_TAILS
    if (soft && color.a > 0.0 && motes_place_tail(tail_end, spot)) is_in_view = true;
#endif
    return is_in_view;
}
