// What every program starts with: host/behaviour/wrapper.h says what follows. The wrapper has already
// declared `struct Particle`, and defined:
//
//   MOTES_SPAWN, _PASS or _DRAW    what this program is for, with any other switches of its type
//   MOTES_PASS_FUNCTION            the behaviour's function that a _PASS program runs
//   MOTES_TABLE_ROW                the struct that it takes, if that is not Particle
//   MOTES_ENTRY_spawn, ...         the behaviour's function for each entry point that it has
//   MOTES_CUSTOM_DRAW              its function that draws a particle, if that is not to be a dot
//   MOTES_SORTED, _WRAP            the behaviour has a neighbours pragma, and it wraps
//   MOTES_FLAT                     the box that it wraps round may well have no depth
//   MOTES_HAS_LIVES                its particles may be dead
//   MOTES_NEIGHBOURS, _LOAD,
//   MOTES_BARRIER, _OWN_MAIN       what this program's share of the behaviour uses
//   MOTES_NEAR_LOOPS, _GROUP_IDS   the behaviour has a for_each_near; gl_WorkGroupID or its like
//   MOTES_CAN_FAULT                a step may be stopped by something other than a loop
//   MOTES_STILL_FAULT              this pass is marked :still, and reports that number if it moves
//   MOTES_GUARD, _SITES            loops are charged; how many loops and prints there are
//   MOTES_MATRICES                 the behaviour may read sim.view or sim.projection
//   MOTES_PHASE                    the behaviour calls motes_phase
//   MOTES_DOUBLES                  the behaviour itself has doubles; the host has none
//   MOTES_SOFTWARE, _MESA          the driver cuts long loops short; it is any of Mesa's
//   MOTES_FAST, _MERGE             fast paths are on; so is merging light in shared memory
//   MOTES_COPY_PIECES, and the     how many textures each of these long buffers is, if the program
//   same for _SIEVE and _SLOTS     reads it as textures
//   MOTES_WORDS, _EACH_WORD(X)     a particle's 32-bit words, as X(index, member, type), with one
//                                  X for both words of a double: see words.glsl
//   MOTES_EACH_CHANGEABLE(IF, X)   the fields that this pass may change, as {X...}, and with
//                                  IF(field, type) in front unless a change is expected
//   MOTES_EACH_UNCHANGEABLE(X)     the other words
//   MOTES_EACH_COPIED(X)           the words that others read, by their places in the copy
//   MOTES_EACH_QUAD(X),            the fours of those, and the room that a row of the copy has
//   MOTES_COPY_QUADS
//
// These are the extension points, which a feature or a type of program may define ahead of this file:
//
//   MOTES_IS_ALIVE(id), _LIVING    with MOTES_HAS_LIVES: whether an id is alive, and how many are
//   MOTES_REORDERED                the particles are not sorted for neighbours, but may be out of order
//   MOTES_SALT                     the ivec2 that random numbers start from
//   MOTES_STEP_MAIN                another name for a pass's motes_main, so as to write one round it
//   MOTES_AFTER_READ(slot, p)      runs when a pass in place has read its particle, and may change that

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
vec3 motes_tail_of(Particle p);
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
