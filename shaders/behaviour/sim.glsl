// `sim`, the clock, and the source of random numbers.
#include "common.glsl"

uniform uint motes_count, motes_step, motes_seed, motes_pointer_down, motes_round;
uniform float motes_time, motes_dt;
uniform vec3 motes_pointer;
uniform mat4 motes_view, motes_projection;
uniform ivec2 motes_salt; // A hash of seed, step and pass.
uniform uint motes_zero; // Never set, but the compiler cannot know that.
uniform vec2 motes_resolution;

#ifndef MOTES_HAS_LIVES
#define MOTES_IS_ALIVE(id) true
#define MOTES_LIVING motes_count
#endif

struct motes_Sim {
    uint id, count, step, seed;
    float time, dt;
    vec3 pointer;
    bool pointer_down;
    uint round;
    ivec3 cell;
    vec2 resolution;
    bool loaded;
    uint alive;
#ifdef MOTES_MATRICES
    mat4 view, projection;
#define MOTES_SIM_REST , motes_view, motes_projection
#else
#define MOTES_SIM_REST
#endif
};

#define MOTES_SIM                                                                                  \
    motes_Sim(0u, motes_count, motes_step, motes_seed, motes_time, motes_dt, motes_pointer,        \
              motes_pointer_down != 0u, motes_round, ivec3(0), motes_resolution, false,            \
              MOTES_LIVING MOTES_SIM_REST)

motes_Sim sim = MOTES_SIM;

uint motes_id = 0u, motes_calls = 0u;

void motes_become(uint id) {
    sim.id = motes_id = id;
    motes_calls = 0u;
}

#ifndef MOTES_SALT
#define MOTES_SALT motes_salt
#endif

#define MOTES_RANDOM(call)                                                                         \
    motes_mix(motes_mix(motes_id + uint(MOTES_SALT.x) + (call) * 0x9e3779b9u) ^                    \
              motes_mix(uint(MOTES_SALT.y) + (call)))

uint motes_random() {
    uint call = motes_calls++;
    return MOTES_RANDOM(call);
}

// The next `count` numbers, in [0, 1). One vector compiles much faster than several calls.
vec4 motes_random(uint count) {
    uvec4 calls = motes_calls + uvec4(0u, 1u, 2u, 3u);
    motes_calls += count;
    return vec4(MOTES_RANDOM(calls) >> 8) * (1.0 / 16777216.0);
}
