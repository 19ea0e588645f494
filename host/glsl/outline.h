// What a behaviour's shader declares, read from its tokens before preprocessing.
#pragma once

#include "base/layout.h"
#include "glsl/source.h"

enum { OUTLINE_MAX_PASSES = 256, OUTLINE_MAX_ARRAY = 1024, OUTLINE_MAX_UNIFORMS = 512 };

// What a piece of code does, itself or through the functions and macros that it names.
enum { USES_NEIGHBOURS = 1, USES_LOAD = 2, USES_BARRIER = 4, USES_STORE = 8, USES_ID = 16 };

// What some symbol of a name is.
enum {
    TRAIT_MACRO = 1,
    TRAIT_OPAQUE = 2, // A macro that is more than one number.
    TRAIT_WRITES = 4, // A function that can write its arguments.
};

// The functions that the host looks for.
#define OUTLINE_ENTRIES "spawn update shade draw_radius main"

typedef struct {
    const Token *first, *end;
} Span;

typedef enum {
    SYMBOL_FUNCTION,
    SYMBOL_MACRO,
    SYMBOL_CONSTANT,
    SYMBOL_UNIFORM,
    SYMBOL_VARIABLE
} SymbolKind;

// Anything named at file scope.
typedef struct {
    SymbolKind kind;
    const Token *name;
    const Token *first; // Of its declaration.
    Span body;          // A function's parameters and block, or anything else's value.
    unsigned uses;      // Of all the symbols of its name.
    unsigned traits;    // The same, but only the first symbol has them.
} Symbol;

typedef struct {
    const Token *name;
    Type type;
    uint32_t length; // 0 unless it is an array.
    bool has_default, has_range, is_color;
    double low, high;
    char *help; // May be null.
} Uniform;

// A number in a pragma, or the uniform that stands for one.
typedef struct {
    const Token *uniform;
    double number;
} Quantity;

typedef struct {
    const Token *name;
    bool still;
    unsigned uses;
} Pass;

typedef struct {
    const Source *source;
    ARRAY(Symbol) symbols; // Sorted by name.
    ARRAY(Uniform) uniforms;
    Layout layout;           // `position` comes first, whatever the order in the struct.
    Span particle;           // The whole of `struct Particle { ... };`.
    ARRAY(Span) group_sizes; // Each `layout(local_size_x = ...) in;`.

    const Token *neighbours; // The pragma, or null.
    Quantity radius, box;
    bool wrap;
    double dt; // 0 if not given.
    ARRAY(Pass) passes;
    bool own_main; // The one pass is `main`.
    unsigned draw_uses;
    unsigned hidden_uses; // Of functions that macros define, which anything may call.
} Outline;

// The outline borrows the source. Free it even if this fails.
bool outline_scan(Outline *outline, const Source *source, Error *error);
void outline_free(Outline *outline);

// The first symbol of that name, or null. Overloads follow it.
const Symbol *outline_symbol(const Outline *outline, const char *name);
const Symbol *outline_next_symbol(const Outline *outline, const Symbol *symbol);
const Uniform *outline_uniform(const Outline *outline, const char *name);
unsigned outline_uses(const Outline *outline, Span span);
bool outline_is_macro(const Outline *outline, const Token *token);
// Whether the function is `returns name(Particle p)`, with `inout` if it returns void.
bool outline_takes_particle(const Symbol *function, const char *returns);

// Past the bracket that closes the one at `open`, or null if its directive or file ends first.
const Token *token_after_group(const Token *open);

// The parts of outline_scan.
bool declarations_read_particle(Outline *outline, Span span, Error *error);
bool declarations_read_uniforms(Outline *outline, Span span, Error *error);
bool uses_find(Outline *outline, Error *error);
bool outline_refuse_macro(const Outline *outline, const Token *name, Error *error);
bool pragmas_read(Outline *outline, const Token *directive, Error *error);
bool pragmas_check(Outline *outline, Error *error);
