// Finds the functions that the host calls. Each is known by its name and its parameter's type, so
// a helper may share the name.
#pragma once

#include "glsl/outline.h"

// The form that such a function must have, and what it may use.
typedef struct EntryPoint {
    const char *name, *returns;
    const char *takes; // The type of its one parameter, or null if it has none.
    bool writes;       // That parameter must be `inout`.
    unsigned place;    // One of IN_SPAWN and its like.
    const char *also;  // The `names` of host functions that it may call besides, or null.
} EntryPoint;

// The function with the row's name and parameter, or null.
const Symbol *entry_find(const Outline *outline, const EntryPoint *row);
// The same under a name that a pragma gives. Null is then an error.
const Symbol *entry_require(const Outline *outline, const EntryPoint *row, const Token *name,
                            Error *error);
// Checks the function against its row, and adds what it uses to `*uses`.
bool entry_check(const Outline *outline, const Symbol *function, const EntryPoint *row, Uses *uses,
                 Error *error);
// As a shader spells it.
const char *entry_name(Entry entry);

// The steps of a scan, in order. The first sets `is_entry` in the symbols; the second finds the
// passes and the tables' entry points; the last checks `spawn` and the functions for drawing.
void entries_mark(Outline *outline);
bool entries_find_passes(Outline *outline, Error *error);
bool entries_check_rest(Outline *outline, Error *error);
// Warns of functions that nothing calls, and that are nearly an entry point which is left out.
void entries_warn(const Outline *outline, Error *warnings);
