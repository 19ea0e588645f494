// Births and deaths in a step. A pass marks who dies and sets its children aside. When it ends, the
// kernels in shaders/ remove the dead and give out ids by prefix sums, so the result depends
// on no order of execution. They also size the next pass to the highest id that is alive, so the
// CPU never waits to learn how many there are. lives.h has the state that all this works on.
#pragma once

#include "step/world.h"

extern const Feature births_feature;

// The population has this many words ahead of its bits.
enum { BIRTHS_HEADER_WORDS = 128 };

// What `#pragma motes births` declares.
typedef struct {
    const Token *pragma;
    Quantity alive; // Below zero for all.
    uint32_t most;
    Use emits, dies, finds_child;
} BirthsSpec;

static inline const BirthsSpec *births_spec(const Outline *outline) {
    return outline_spec(outline, &births_feature);
}

// The feature's state in a world. All of it follows from the lives and the tally.
typedef struct {
    Store *lives, *tally; // In the state.
    // shaders/ledger.glsl describes the first two, and the numbers.
    Buffer population, marks, blocks, vacancies;
    uint32_t bit_words, parents, family_words;
    uint32_t room;      // For the children of one pass.
    GLuint textures[2]; // Views of the population and the lives.
} Births;

bool births_require_kernels(Device *device, Error *error);

// The feature's hooks of these names.
size_t births_bytes(const World *world);
bool births_create(World *world, Error *error);
void births_free(void *state);
// Makes the population from the lives, once they have their contents.
void births_index(World *world);

// Lets one of the behaviour's programs see who is alive.
void births_bind(const World *world, Uses uses, Program *program);
// Readies the program of a pass to emit, die and find its children.
void births_bind_pass(World *world, const Stage *stage, Program *program);
// Runs a pass over one section only as far as the last particle that is alive, if it can.
bool births_run_section(const World *world, size_t section, Program *program);
// Ends a pass that may have emitted or died.
void births_resolve(World *world, const Pass *pass);
