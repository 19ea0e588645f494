// The kernels that look at particles: each becomes a dot on the screen, which is then drawn, staged,
// handed to GL_POINTS, or tested against the pointer. For a behaviour that has `draw`, shapes.glsl
// follows and takes their place.
uniform uint motes_any_non_finite; // Some particles are not finite, so every field must be read.

vec4 motes_as_color(float value) { return vec4(vec3(value), 1.0); }
vec4 motes_as_color(vec2 value) { return vec4(value, 0.0, 1.0); }
vec4 motes_as_color(vec3 value) { return vec4(value, 1.0); }
vec4 motes_as_color(vec4 value) { return value; }

vec4 motes_default_color(Particle p) {
#ifdef MOTES_HAS_COLOR
    return motes_as_color(p.color);
#else
    return vec4(0.55, 0.75, 1.0, 1.0);
#endif
}

bool motes_all_finite(Particle motes_p) {
#define MOTES_CHECK(word, member, type) &&MOTES_FINITE_##type(motes_p.member)
    return true MOTES_EACH_WORD(MOTES_CHECK);
}

// The one place where drawing reads a particle from the store. It says whether that is to be drawn,
// and readies `sim` for the behaviour's code. Others are read from the copy, as in a pass.
bool motes_begin_particle(uint slot, out Particle p) {
    if (slot >= motes_part_count) return false;
#ifdef MOTES_BIRTHS
    if (!MOTES_IS_ALIVE(MOTES_ID_AT(slot))) return false;
#endif
#ifdef MOTES_FUSED
    p = motes_step_first(slot);
    if (motes_any_non_finite != 0u && !motes_all_finite(p)) return false;
    sim = MOTES_SIM;
    motes_end_step();
#else
    if (motes_any_non_finite != 0u && !motes_all_finite(motes_read(slot))) return false;
    p = motes_read(slot);
    sim = MOTES_SIM;
#endif
    motes_become(MOTES_ID_AT(slot));
    if (motes_fuel < 0) return false;
    motes_fuel = int(motes_budget);
    return true;
}

#ifndef MOTES_ENTRY_draw
#include <render/raster.glsl>
#include <render/dot.glsl>

uniform uint motes_rounds; // Particles for each invocation.
uniform uint motes_spheres; // Staged dots are solid.

bool motes_project(uint slot, out motes_Dot spot) {
    Particle p;
    if (!motes_begin_particle(slot, p)) return false;
    vec4 color = motes_shade(p);
    float radius = motes_draw_radius(p);
    if (!motes_guard_check() || !motes_finite(p.position) || !motes_finite(color.rgb) ||
        !motes_finite(vec3(color.a, radius * motes_point_scale, 0.0)))
        return false;
#if defined(MOTES_GLOW)
    return motes_place_dot(p.position, radius, color, motes_id, true, true, spot);
#elif defined(MOTES_SOLID)
    return motes_place_dot(p.position, radius, color, motes_id, false, false, spot);
#elif defined(MOTES_STAGED)
    return motes_place_dot(p.position, radius, color, motes_id, motes_spheres == 0u, motes_spheres == 0u, spot);
#else
    return motes_place_dot(p.position, radius, color, motes_id, false, true, spot);
#endif
}

#if defined(MOTES_GLOW) || defined(MOTES_SOLID)
void motes_main(uint invocation) {
    motes_guard_begin();
    motes_raster_begin();
    uint slot = motes_group() * motes_rounds * MOTES_GROUP_SIZE + gl_LocalInvocationIndex;
    for (uint turn = 0u; turn < motes_rounds; turn++, slot += MOTES_GROUP_SIZE) {
        motes_Dot spot;
        if (!motes_project(slot, spot)) continue;
#ifdef MOTES_GLOW
        motes_glow(spot);
#else
        motes_solid(spot);
#endif
    }
    motes_raster_end();
}
#endif

#ifdef MOTES_STAGED
layout(std430) restrict writeonly buffer motes_Dots { motes_Dot motes_dots[]; };
uniform uint motes_batch_first, motes_batch_count;

void motes_main(uint index) {
    if (index >= motes_batch_count) return;
    motes_guard_begin();
    motes_Dot spot;
    if (!motes_project(motes_batch_first + index, spot)) spot.radius = 0.0;
    motes_dots[index] = spot;
}
#endif

#ifdef MOTES_POINTS
layout(std430) restrict writeonly buffer motes_Dots { vec4 motes_vertices[]; };
uniform uint motes_batch_first, motes_batch_count;
uniform float motes_gain;

void motes_main(uint index) {
    if (index >= motes_batch_count) return;
    motes_guard_begin();
    motes_Dot spot;
    bool seen = motes_project(motes_batch_first + index, spot);
    motes_vertices[2u * index] = vec4(seen ? 2.0 * spot.centre / vec2(motes_size) - 1.0 : vec2(9.0), 0.0, 1.0);
    motes_vertices[2u * index + 1u] = vec4(seen ? motes_gain * spot.color : vec3(0.0), 1.0);
}
#endif

#ifdef MOTES_PICK
#include <render/pick.glsl>

void motes_main(uint slot) {
    motes_guard_begin();
    motes_Dot spot;
    if (motes_project(slot, spot)) motes_offer(motes_id, distance(spot.centre, motes_aim) - spot.radius, spot.depth);
}
#endif
#endif
