// A feature is something that a behaviour's shader asks for, with a pragma or by naming a host
// function. A part defines one as NAME_feature, in its feature.c: parts/conserve has only a pragma,
// and parts/far has a function, a stage and faults too.
//
// Every member is optional. Hooks are called only for shaders that ask for the feature, in the
// order of meson_options.txt. They find the feature's spec with outline_spec, and its state with
// world_feature_state.
#pragma once

#include "glsl/outline.h"
#include "gpu/program.h"

// The hooks span the engine's folders. These are the headers that define what they are given.
typedef struct PragmaReader PragmaReader; // glsl/pragmas.h
typedef struct EntryPoint EntryPoint;     // glsl/entries.h
typedef struct Rewrite Rewrite;           // glsl/rewrite.h
typedef struct Wrapper Wrapper;           // behaviour/wrapper.h
typedef struct Shader Shader;             // behaviour/shader.h
typedef struct Behaviour Behaviour;       // behaviour/behaviour.h
typedef struct Store Store;               // state/store.h
typedef struct ResourceKind ResourceKind; // step/resources.h
typedef struct WorldPlan WorldPlan;       // step/build.h
typedef struct World World;               // step/world.h
typedef struct Planner Planner;           // step/stages.h
typedef struct Stage Stage;
typedef struct Table Table; // step/tables.h
typedef struct TableShape TableShape;
typedef struct cJSON cJSON;

// One `#pragma motes NAME ...`.
typedef struct {
    const char *name;
    const char *form; // What follows the name, for the error "write #pragma motes NAME FORM".
    // Reads all that follows the name. To fail with that error, it only has to return false.
    bool (*read)(PragmaReader *reader, void *spec);
    const char *keywords; // Those that no `=` follows. A macro of such a name is not expanded.
    // If the feature's functions work only with the pragma, the least that a user must write.
    const char *needed_as;
    bool may_repeat;
    bool needs_particles;
    bool declares_table; // So a shader with the pragma may leave out struct Particle.
} PragmaRow;

typedef struct Feature {
    // Reading the shader.
    PragmaRow pragma;
    const HostFunction *functions; // See glsl/uses.h. Ends with a zeroed row.
    const EntryPoint *entry;       // A function of the behaviour's that `scan` looks for by name.
    size_t spec_size;              // The outline keeps a zeroed spec of this size.
    // For functions whose names the pragma chooses, as a grid's: which of them this word calls.
    Uses (*find_uses)(const Outline *outline, const Token *word);
    // Finishes the spec, once the pragmas and the passes are known.
    bool (*scan)(Outline *outline, void *spec, Error *error);
    void (*rewrite)(Rewrite *rewrite); // Adds its own changes to the behaviour's tokens.
    void (*free_spec)(void *spec);     // Frees what the spec points to.

    // Writing programs. Every program holds all of the behaviour's code, so it needs each of the
    // feature's functions, if only as a stub. The part's shaders/FILE is included as "NAME/FILE".
    void (*define)(
        Wrapper *wrapper); // Ahead of the host's GLSL, for macros that shaders/behaviour/ tests.
    void (*write)(Wrapper *wrapper); // Between the host's GLSL and the behaviour's.
    uint32_t storage_blocks; // How many buffers its GLSL declares in a pass, which has only 8.

    // Building a world.
    // State that reloads, rewinds and snapshots keep. Ends with a zeroed row.
    const ResourceKind *resources;
    size_t state_size; // The world keeps a zeroed state of this size, for all the rest.
    // Whether the feature may put these particles in another order, so that they need their ids.
    bool (*reorders)(const Shader *shader, const Store *particles);
    size_t (*bytes)(const World *world);        // The GPU memory that its state will take at most.
    bool (*create)(World *world, Error *error); // The stores are allocated by then, but not filled.
    // The particles have just been given values, other than an exact copy of those in the plan.
    void (*after_spawn)(World *world, const WorldPlan *plan);
    void (*destroy)(void *state); // Frees what the state points to, even if `create` never ran.

    // Planning a step: stages to go first, and in front of a pass and after it.
    void (*plan_step)(Planner *planner, const Shader *shader);
    void (*plan_before_pass)(Planner *planner, const Outline *outline, Stage *pass);
    void (*plan_after_pass)(Planner *planner, const Outline *outline, const Stage *pass);

    // Running programs. `bind` is for any program of the behaviour, whose code has these uses.
    void (*bind)(const World *world, Uses uses, Program *program);
    void (*bind_pass)(World *world, const Stage *stage, Program *program);
    // A pass is about to run over this section of the particles. Returns true if the feature has
    // dispatched it in the core's place.
    bool (*run_section)(const World *world, size_t section, Program *program);

    // For the feature that declares tables. The first is as table_shape_wanted; the second
    // dispatches a pass over one.
    bool (*table_shape)(const Behaviour *behaviour, const TableSpec *spec, uint32_t count,
                        TableShape *shape, Error *error);
    void (*run_over_table)(World *world, const Pass *pass, Program *program);

    // Reporting. `explain_fault` fails with the meaning of a code that was given to outline_fault.
    bool (*explain_fault)(const Outline *outline, uint32_t code, Error *error);
    void (*check)(World *world, bool wait); // Looks for things to warn of, as world_check does.
    // Adds to the reply of `status`: about one of its tables, or with null about the whole run.
    void (*describe)(const World *world, const Table *table, cJSON *reply);
} Feature;
