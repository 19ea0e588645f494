// What a behaviour's shader declares and does, read from its preprocessed tokens.
#pragma once

#include "base/rows.h"
#include "glsl/samplers.h"
#include "glsl/source.h"
#include "glsl/uses.h"

enum { OUTLINE_MAX_PASSES = 256, OUTLINE_MAX_ARRAY = 1024, OUTLINE_MAX_UNIFORMS = 512 };

typedef struct {
    Uses possible;
    Uses certain; // Fewer, if a call could mean either an entry point or a helper of its name.
} CallUses;

typedef enum {
    SYMBOL_FUNCTION,
    SYMBOL_STRUCT,
    SYMBOL_CONSTANT,
    SYMBOL_UNIFORM,
    SYMBOL_VARIABLE
} SymbolKind;

// Anything defined at file scope.
typedef struct {
    SymbolKind kind;
    const Token *name;
    const Token *first; // Of its declaration.
    Span body;          // A function's parameters and block, a struct's block, or a value.
    int parameters;     // How many a function has. For anything else, -1.
    bool is_entry;      // The host may call this function.
    // The next two are kept by the first of a set of overloads, for all of them.
    bool writes_arguments; // Some function of this name has an `out` or `inout` parameter.
    CallUses uses;         // Of the functions with this name and number of parameters.
} Symbol;

typedef struct {
    const Token *name;
    Span value; // From its `=` up to the comma or semicolon. Empty if it has no default.
    Type type;
    uint32_t columns; // 0 unless it is a matrix, of which `type` is then one column.
    uint32_t length;  // 0 unless it is an array.
    bool has_default, has_range, is_color;
    bool has_plain_default; // It is in `numbers`. The driver works out any other.
    double numbers[4];
    double low, high;
    char *help;          // May be null.
    SamplerKind sampler; // If it is one, it has a file, which may be null, and no `type`.
    char *file;
} Uniform;

// A number in a pragma, or the uniform that stands for one.
typedef struct {
    const Token *uniform;
    double number;
    double later_axes[2]; // The y and z of a constant vec3. They are 0 where `number` is for all.
} Quantity;

typedef struct {
    const Token *name;
    bool still; // It is marked so.
    bool moves; // It is not, and may write a position.
    Uses uses;
    const Symbol *function;
    const struct TableSpec *table; // What it runs over, or null for the particles.
} Pass;

// `a*N` or `(a b)*N` in the list of passes.
typedef struct {
    const Token *pragma;
    size_t first, end; // The passes from `first` up to, but not including, `end`.
    Quantity times;
} Repeat;

// A table that a feature's pragma declares. Its rows are cells in a box, and a function that takes
// its struct runs over those as others do over particles.
typedef struct TableSpec {
    const Token *pragma, *name;
    uint32_t index;                // Among the outline's tables.
    const struct Feature *feature; // The one that declared it,
    void *details;                 // and what more that knows of it.
    char resource[2 * NAME_SIZE];  // The name of its rows in the state.
    const Symbol *type;            // The struct of one row.
    Span declaration;              // The whole of that.
    Layout layout;
    uint32_t axes;      // How many sizes it gives. With none it has one row.
    Quantity size[3];   // 1 for those left out.
    bool follows_count; // It has one axis, with a row for each particle.
    Quantity box;
    bool wrap;
    bool is_cleared; // Each step starts its rows afresh.
    Use reads;       // Of code that reads its rows.
    // The entry points that take its type. `function` is null in one that is left out.
    Pass spawn, shade;
} TableSpec;

// The functions that the core looks for. entries.c has a row for each.
typedef enum {
    ENTRY_SPAWN,
    ENTRY_UPDATE,
    ENTRY_MAIN,
    ENTRY_SHADE,
    ENTRY_DRAW_RADIUS,
    ENTRY_TAIL,
    ENTRY_COUNT
} Entry;

// A feature that the shader asks for.
typedef struct {
    const struct Feature *feature;
    void *spec;
    const Token *pragma; // The first of its kind, or null.
} ActiveFeature;

// A program that a feature runs for a picture.
typedef struct {
    const struct ProgramType *type;
    const Pass *pass;
} ExtraProgram;

typedef struct {
    const Source *source;
    ARRAY(Symbol) symbols; // Sorted by name, then by number of parameters, then by place.
    ARRAY(Uniform) uniforms;
    size_t sampler_count;    // Among those.
    Layout layout;           // `position` comes first, whatever the order in the struct.
    Span particle;           // The whole of `struct Particle { ... };`.
    ARRAY(Span) group_sizes; // Each `layout(local_size_x = ...) in;`.

    const Token *neighbours; // The pragma, or null.
    Quantity radius, box;
    bool wrap;
    double dt; // 0 if not given.
    ARRAY(Pass) passes;
    ARRAY(Repeat) repeats;              // An inner one comes before the one around it.
    bool own_main;                      // The one pass is `main`.
    const Symbol *entries[ENTRY_COUNT]; // Null for those that are left out.
    Uses spawn_uses, draw_uses;
    // For each field: whether it is in the copy from which other particles are read.
    bool is_copied[LAYOUT_MAX_FIELDS];

    ARRAY(ActiveFeature) features;
    ARRAY(HostFunction) host_functions; // One for each Use.

    // Features set the rest, as they read their pragmas or in `scan`.
    ARRAY(TableSpec) tables;
    ARRAY(ExtraProgram) extra_programs; // An edit starts to compile these along with its passes.
    bool has_lives;                     // Particles may be dead, as Store.lives says.
    bool can_fault;                     // A step may report a fault, even with no loop to guard.
    const Symbol *custom_draw;          // Draws each particle, in place of a dot. May be null.
} Outline;

// scanner.h fills an outline.
void outline_free(Outline *outline);

// The first symbol of that name, or null. Overloads follow it.
const Symbol *outline_symbol(const Outline *outline, const char *name);
const Symbol *outline_next_symbol(const Outline *outline, const Symbol *symbol);
// The first of the functions that the token may call, or null if it calls none of the shader's.
const Symbol *outline_callee(const Outline *outline, const Token *name);
// Puts the symbols in the order that those three need.
void outline_sort_symbols(Outline *outline);
const Uniform *outline_uniform(const Outline *outline, const char *name);

// A behaviour with a table may leave out struct Particle. Its layout then has only `position`, and
// `particle` is an empty span.
static inline bool outline_has_particles(const Outline *outline) {
    return outline->particle.first < outline->particle.end;
}

// Whether the box wraps, and its default may have no depth. Walks then take one more test for each
// pair, without which they are much slower in such a box.
bool outline_may_be_flat(const Outline *outline);

// Whether it has a neighbours pragma with a `box`.
static inline bool outline_has_box(const Outline *outline) {
    return outline->box.uniform || outline->box.number != 0;
}

// Whether the token starts a for_each_neighbour, or a for_each_near that is not the shader's own.
bool outline_is_walk(const Outline *outline, const Token *token);
// Whether the shader has global variables.
bool outline_has_variables(const Outline *outline);
// The first token that is one of the words, or null.
const Token *outline_find_word(const Outline *outline, const char *words);
// Whether the particles' spawn reads some table.
bool outline_spawn_reads_tables(const Outline *outline);
// Whether the code that draws particles reads other particles, or some table.
bool outline_drawing_reads_others(const Outline *outline);

// The feature's spec, or null if the shader does not ask for the feature.
void *outline_spec(const Outline *outline, const struct Feature *feature);
// The number of a use, given one of its function's names. The outline must have the function.
Use outline_use(const Outline *outline, const char *function);
// Whether code with these uses may call that host function. Calls of one that may be ANYWHERE are
// not traced, so any code may.
static inline bool outline_calls(const Outline *outline, Uses uses, const char *function) {
    Use use = outline_use(outline, function);
    return uses_have(uses, use) || outline->host_functions.items[use].places == ANYWHERE;
}
// Whether code with these uses calls no host function that walks neighbours or changes anything.
bool outline_only_reads(const Outline *outline, Uses uses);
// Hands out one more use. A feature's `find_uses` must recognise one that has no names.
Use outline_add_use(Outline *outline, HostFunction function);

// A shader stops a run by reporting a number. Below FAULT_CODES, that is a loop's site, from 1. In
// the next stretch, it is the index of a pass that is marked `:still` and moved a particle. Then
// each feature has a stretch.
enum { FAULT_CODES = 1 << 26, FAULT_STILL = FAULT_CODES, FAULT_OF_FEATURES = 2 * FAULT_CODES };
// The number to report so that the feature's `explain_fault` is given `code`. GLSL may add to it.
uint32_t outline_fault(const Outline *outline, const struct Feature *feature, uint32_t code);

// Adds a problem at the token's line, and returns false.
#define outline_fail(outline, token, error, ...)                                                   \
    source_fail((outline)->source, token, error, __VA_ARGS__)
