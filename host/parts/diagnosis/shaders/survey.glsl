// The behaviour's program that finds why its dots do not show. Each sets the bit of one reason.
#include <render/programs/particle_dot.glsl>

layout(std430) restrict buffer motes_Reasons { uint motes_reasons; };

uint motes_reason(Particle p) {
    vec4 color = motes_shade(p);
    float radius = motes_draw_radius(p);
    if (!motes_finite(color.rgb) || !motes_finite(color.aaa)) return MOTES_BAD_COLOR;
    if (!motes_finite(vec3(radius))) return MOTES_BAD_RADIUS;
    if (color.a <= 0.0) return MOTES_NO_ALPHA;
    if (all(lessThanEqual(color.rgb, vec3(0.0)))) return MOTES_BLACK;
    motes_Dot spot;
    bool in_view = motes_place_dot(p.position, radius, color, motes_id, true, false, spot);
    return in_view ? MOTES_FAINT : MOTES_OUT_OF_VIEW;
}

void motes_main(uint slot) {
    motes_guard_begin();
    Particle p;
    if (!motes_begin_particle(slot, p) || !motes_finite(p.position)) return;
    uint bit = 1u << motes_reason(p);
    if ((motes_reasons & bit) == 0u) atomicOr(motes_reasons, bit);
}
