// Births and deaths in a step. A pass marks who dies and sets its children aside. When it ends, the
// kernels in shaders/births/ remove the dead and give out ids by prefix sums, so the result depends
// on no order of execution. They also size the next pass to the highest id that is alive, so the
// CPU never waits to learn how many there are. lives.h has the state that all this works on.
#pragma once

#include "behaviour/shader.h"
#include "state/store.h"

typedef struct World World;

// Set in the site of a fault that motes_emit reports.
#define BIRTHS_FAULT 0x40000000U

// All of it follows from the state. Zeroed, the behaviour has no births.
typedef struct {
    Store *lives, *tally; // In the state.
    // shaders/births/ledger.glsl describes the first two, and the numbers.
    Buffer population, marks, blocks, vacancies;
    uint32_t bit_words, parents, family_words;
    uint32_t room;      // For the children of one pass.
    GLuint textures[2]; // Views of the population and the lives.
} Births;

// How the population starts.
typedef struct {
    uint32_t alive, top;
    uint64_t dropped;
} Population;

// The GPU memory that births_create will take.
size_t births_bytes(const World *world);
// Fills world->births, once the state's stores are allocated.
bool births_create(World *world, Error *error);
void births_free(Births *births);
// Makes the population from the lives, once they have their contents.
void births_index(World *world);

// Lets one of the behaviour's programs see who is alive.
void births_bind(const World *world, Program *program);
// Readies the program of a pass to emit, die and find its children.
void births_bind_pass(const World *world, const Pass *pass, Program *program);
// Runs a pass over one part of the particles, as far as the last that is alive. No barrier follows.
void births_visit(const World *world, size_t part, Program *program);
// Ends a pass that may have emitted or died.
void births_land(World *world, const Pass *pass);
// Always fails, with what a fault that has BIRTHS_FAULT means.
bool births_explain(const Shader *shader, uint32_t site, Error *error);

// Waits for the GPU. Without births, all are alive.
Population births_population(const World *world);
