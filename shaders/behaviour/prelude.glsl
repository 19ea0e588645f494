// What every program starts with. Then come print.glsl, neighbours.glsl and grids.glsl if needed, and
// step.glsl or draw.glsl: all ahead of a behaviour's own code, which comes already preprocessed.
// host/behaviour/wrapper.c has already declared `struct Particle`, and defined:
//
//   MOTES_SPAWN, _PASS or _DRAW    what this program is for; _DRAW comes with _GLOW, _SOLID,
//                                  _STAGED, _POINTS or _PICK
//   MOTES_FUSED                    it is both a _PASS and a _DRAW
//   MOTES_PASS_FUNCTION            the behaviour's function that a _PASS program runs
//   MOTES_ENTRY_spawn, ...         its function for each entry point that it has
//   MOTES_SORTED, _WRAP            the behaviour has a neighbours pragma, and it wraps
//   MOTES_REORDERED                it has none, but its particles may be kept in a grid's order
//   MOTES_NEIGHBOURS, _LOAD,
//   MOTES_BARRIER, _OWN_MAIN       what this program's part of the behaviour uses
//   MOTES_NEAR_LOOPS, _GROUP_IDS   the behaviour has a for_each_near; gl_WorkGroupID or its like
//   MOTES_HAS_STILL, _STILL_FAULT  some pass is marked :still; this one is, and reports that site
//   MOTES_GUARD, _SITES            loops are charged; how many loops and prints there are
//   MOTES_MATRICES                 the behaviour may read sim.view or sim.projection
//   MOTES_OVER_CELLS               the pass is over a grid
//   MOTES_PICTURE, _POST           the behaviour has post passes; this program runs them
//   MOTES_JUMPS, _PHASE            the behaviour calls motes_jump; motes_phase
//   MOTES_DOUBLES                  the behaviour itself has doubles; the host has none
//   MOTES_SOFTWARE, _MESA          the driver cuts long loops short; it is any of Mesa's
//   MOTES_FAST, _MERGE             fast paths are on; so is merging light in shared memory
//   MOTES_COPY_PIECES, and the     how many textures each of these long buffers is, if the program
//   same for _SIEVE and _SLOTS     reads it as textures
//   MOTES_WORDS, _EACH_WORD(X)     a particle's 32-bit words, as X(index, member, type), with one
//                                  X for both words of a double: see words.glsl
//   MOTES_EACH_CHANGEABLE(IF, X)   the fields that this pass may change, as {X...}, and with
//                                  IF(field, type) in front unless a change is expected
//   MOTES_EACH_QUAD(X)             the same in fours, with the id after the position

#ifdef MOTES_OWN_MAIN
#define MOTES_IN_OWN_MAIN(declaration) declaration
#else
#define MOTES_IN_OWN_MAIN(declaration)
#ifdef MOTES_NEIGHBOURS
#define MOTES_GROUP_SIZE 128u
layout(local_size_x = 128) in;
#else
#define MOTES_GROUP_SIZE 256u
layout(local_size_x = 256) in;
#endif
#endif

// Defined in entry.glsl, after the behaviour.
void motes_spawn(inout Particle p);
void motes_pass(inout Particle p);
vec4 motes_shade(Particle p);
float motes_draw_radius(Particle p);
#ifdef MOTES_GROUP_IDS
uvec3 motes_gl_GlobalInvocationID();
uvec3 motes_gl_WorkGroupID();
uvec3 motes_gl_NumWorkGroups();
#endif

#include "sim.glsl"
#ifdef MOTES_PHASE
#include "phase.glsl"
#endif
#include "particles.glsl"
#include "guard.glsl"

// The host clears these bits when it notes where the particles are. There may be none, or too few.
#if defined(MOTES_JUMPS) && defined(MOTES_PASS) && !defined(MOTES_OVER_CELLS)
layout(std430) restrict buffer motes_Jumps { uint motes_jumps[]; };
uniform uint motes_jump_words;

void motes_jump() {
    if (motes_id / 32u < motes_jump_words) atomicOr(motes_jumps[motes_id / 32u], 1u << motes_id % 32u);
}
#elif defined(MOTES_JUMPS)
void motes_jump() {}
#endif

struct motes_Neighbour {
    vec3 offset;
    float distance2;
    uint id;
    Particle particle;
};

// Every program holds all of the behaviour, even the code that only another one runs.
#ifndef MOTES_OWN_MAIN
void motes_store(Particle p) {}
#endif
#ifndef MOTES_NEIGHBOURS
#define MOTES_FOR_EACH_NEIGHBOUR(site, n) for (motes_Neighbour n; false;)
#define MOTES_SIFT_EACH_NEIGHBOUR MOTES_FOR_EACH_NEIGHBOUR
#endif
#if defined(MOTES_NEAR_LOOPS) && !defined(MOTES_NEIGHBOURS)
#define motes_Near bool
bool motes_near_begin(vec3 place, float reach) { return false; }
#define MOTES_FOR_EACH_NEAR(site, n) ; false;) MOTES_FOR_EACH_NEIGHBOUR(site, n)
#endif

// host/step/far.c has worked out the field at each particle before the pass.
#if defined(MOTES_FAR)
uniform samplerBuffer motes_far_fields; // A pass may have no storage block to spare.
vec4 motes_far() { return motes_id < motes_count ? texelFetch(motes_far_fields, int(motes_id)) : vec4(0.0); }
#elif defined(MOTES_HAS_FAR)
vec4 motes_far() { return vec4(0.0); }
#endif
