// What every program that draws particles starts with. Its `main` follows: one of render/programs, or
// a part's.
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

#ifdef MOTES_CUSTOM_READ
// The program gets the particle, and sets `sim`, in a way of its own.
bool motes_custom_read(uint slot, out Particle p);
#endif

// The one place where drawing reads a particle from the store. It says whether that is to be drawn,
// and readies `sim` for the behaviour's code. Others are read from the copy, as in a pass.
bool motes_begin_particle(uint slot, out Particle p) {
    if (slot >= motes_part_count) return false;
#ifdef MOTES_HAS_LIVES
    if (!MOTES_IS_ALIVE(MOTES_ID_AT(slot))) return false;
#endif
#ifdef MOTES_CUSTOM_READ
    if (!motes_custom_read(slot, p)) return false;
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
