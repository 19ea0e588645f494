// What a behaviour's shader declares and does, read from its preprocessed tokens.
#pragma once

#include "base/layout.h"
#include "glsl/samplers.h"
#include "glsl/source.h"

enum { OUTLINE_MAX_PASSES = 256, OUTLINE_MAX_ARRAY = 1024, OUTLINE_MAX_UNIFORMS = 512 };
enum { OUTLINE_MAX_CHILDREN = 65536 };

// Which of the host's services a piece of code uses, itself or through the functions that it calls.
// uses.c has the table of names that stand for each.
enum {
    USES_NEIGHBOURS = 1 << 0, // The search, through for_each_near or for_each_neighbour.
    USES_LOAD = 1 << 1,
    USES_BARRIER = 1 << 2,
    USES_STORE = 1 << 3,
    USES_ID = 1 << 4,
    USES_SHAPES = 1 << 5,
    USES_PICTURE = 1 << 6,
    USES_PREVIOUS = 1 << 7,
    USES_FAR = 1 << 8,
    USES_EMIT = 1 << 9,
    USES_DIE = 1 << 10,
    USES_CHILD = 1 << 11,
    USES_DERIVATIVE = 1 << 12,     // Only a function that is never called may.
    USES_OWN_NEIGHBOURS = 1 << 13, // for_each_neighbour, which needs a particle to be round.
    USES_BIRTHS = USES_EMIT | USES_DIE | USES_CHILD,
};

// Each grid has a bit for reading it and one for adding to it: these, shifted by its index.
enum { OUTLINE_MAX_GRIDS = 8, GRID_MAX_CELLS = 1 << 29 };
#define USES_READ_GRID 0x10000U
#define USES_READ_GRIDS 0xff0000U
#define USES_ADD_GRID 0x1000000U
#define USES_ADD_GRIDS 0xff000000U

typedef unsigned Uses;

static inline bool uses_any(Uses uses) {
    return uses != 0;
}

typedef struct {
    unsigned possible;
    unsigned certain; // Fewer, if a call could mean either an entry point or a helper of its name.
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
    bool still;
    unsigned uses;
    const Symbol *function;
    union {
        const struct GridSpec *grid, *table;
    }; // Whose cells it runs over, or null if it runs over particles.
} Pass;

// `a*N` or `(a b)*N` in the list of passes.
typedef struct {
    const Token *pragma;
    size_t first, end; // The passes from `first` up to, but not including, `end`.
    Quantity times;
} Repeat;

// What an add does with a cell's value and an amount.
typedef enum { COMBINE_SUM, COMBINE_MIN, COMBINE_MAX } Combine;

// What a grid's pragma says of one field: `unit.FIELD=U`, `min=FIELD`, `max=FIELD` or `warn=FIELD`.
typedef struct {
    const Token *field;
    Combine combine;
    Quantity unit;
    bool warns; // The user is told when anything is first added to it.
} FieldRule;

// What one `#pragma motes grid` declares.
typedef struct GridSpec {
    const Token *pragma, *name;
    uint32_t index;     // Among the outline's grids.
    const Symbol *type; // The struct of one cell.
    Span declaration;   // The whole of that.
    Layout layout;
    uint32_t axes;      // How many sizes it gives. With none it is a sum.
    Quantity size[3];   // 1 for those left out.
    bool follows_count; // It has `size=count`: one axis, with a cell for each particle.
    Quantity box, unit; // The unit is zeroed if none is given.
    ARRAY(FieldRule) rules;
    bool wrap, clear;
    // The entry points that take its type. `function` is null in one that is left out.
    Pass spawn, shade;
    char resource[2 * NAME_SIZE];
} GridSpec;
typedef GridSpec TableSpec;
typedef ARRAY(TableSpec) TableSpecs;

static inline unsigned grid_reads(const GridSpec *grid) {
    return USES_READ_GRID << grid->index;
}

static inline unsigned grid_adds(const GridSpec *grid) {
    return USES_ADD_GRID << grid->index;
}

// Whether it is the field of that name, or a part of the same array or matrix.
bool grid_field_is(const Field *field, const char *name);
// Where the grid's struct declares the field.
const Token *grid_field_token(const GridSpec *grid, const Field *field);
// The field's own rule, or else a sum with the grid's unit.
FieldRule grid_field_rule(const GridSpec *grid, const Field *field);

// What `#pragma motes births` declares.
typedef struct {
    const Token *pragma; // Null if there is none.
    Quantity alive;      // Below zero for all.
    uint32_t most;
} BirthsSpec;

// What `#pragma motes far` says.
typedef struct {
    const Token *pragma;     // Null if there is none.
    const Token *mass_field; // Null if every particle has `mass`.
    Quantity mass, softening, tolerance;
} FarSpec;

// The functions that the host looks for. entries.c has a row for each.
typedef enum {
    ENTRY_SPAWN,
    ENTRY_UPDATE,
    ENTRY_MAIN,
    ENTRY_SHADE,
    ENTRY_DRAW,
    ENTRY_DRAW_RADIUS,
    ENTRY_COUNT
} Entry;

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
    FarSpec far;
    const Token *conserved; // The field of `#pragma motes conserve`, or null.
    double dt;              // 0 if not given.
    BirthsSpec births;
    bool has_jumps; // It names motes_jump.
    union {
        TableSpecs grids, tables;
    };
    bool has_lives;
    const Symbol *custom_draw;
    ARRAY(Pass) passes;
    ARRAY(Pass) posts;                  // Those of `#pragma motes post`.
    ARRAY(Repeat) repeats;              // An inner one comes before the one around it.
    bool own_main;                      // The one pass is `main`.
    const Symbol *entries[ENTRY_COUNT]; // Null for those that are left out.
    unsigned spawn_uses, draw_uses, post_uses;
} Outline;

// Pairs the source's brackets, and then borrows it. Free the outline even if this fails.
bool outline_scan(Outline *outline, Source *source, Error *error);
void outline_free(Outline *outline);

// The first symbol of that name, or null. Overloads follow it.
const Symbol *outline_symbol(const Outline *outline, const char *name);
const Symbol *outline_next_symbol(const Outline *outline, const Symbol *symbol);
// The first of the functions that the token may call, or null if it calls none of the shader's.
const Symbol *outline_callee(const Outline *outline, const Token *name);
const Uniform *outline_uniform(const Outline *outline, const char *name);
// Whether some pass adds to the grid, or with null to any.
bool outline_adds_to(const Outline *outline, const GridSpec *grid);
// A behaviour with a grid may leave out struct Particle. Its layout then has only `position`, and
// `particle` is an empty span.
static inline bool outline_has_particles(const Outline *outline) {
    return outline->particle.first < outline->particle.end;
}
// Whether it has a neighbours pragma with a `box`.
static inline bool outline_has_box(const Outline *outline) {
    return outline->box.uniform || outline->box.number != 0;
}
// Whether the token starts a for_each_neighbour, or a for_each_near that is not the shader's own.
bool outline_is_walk(const Outline *outline, const Token *token);
// Whether some pass is marked `:still`.
bool outline_has_still_pass(const Outline *outline);
CallUses outline_uses(const Outline *outline, Span span);
// Whether a function, which may be null, or any that it may call has one of the words.
bool outline_reaches(const Outline *outline, const Symbol *function, const char *words);
// Whether it has global variables.
bool outline_has_variables(const Outline *outline);
// Whether the particles' spawn reads some table.
static inline bool outline_spawn_reads_tables(const Outline *outline) {
    return outline->spawn_uses & USES_READ_GRIDS;
}
// Whether code for drawing reads anything but its own particle.
static inline bool outline_drawing_reads_others(const Outline *outline) {
    return outline->draw_uses & ~(unsigned)USES_SHAPES;
}
// As a shader spells it.
const char *entry_name(Entry entry);
// Adds a warning for each piece of valid code that is surely a mistake.
void outline_warn(const Outline *outline, Error *warnings);
