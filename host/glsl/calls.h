// The shader's call graph: which functions each one reaches, and what of the host's those use.
#pragma once

#include "glsl/outline.h"

// Gives a new outline the core's host functions.
void calls_add_core_uses(Outline *outline);
// Fills `uses` and `writes_arguments` in the symbols, and checks the values of globals.
bool calls_trace(Outline *outline, Error *error);
// What a piece of code uses, once the calls have been traced.
CallUses outline_uses(const Outline *outline, Span span);

typedef ARRAY(const Symbol *) Symbols;

// The function, and every function, constant and variable that it names, directly or not. The
// caller frees the array.
Symbols calls_reached(const Outline *outline, const Symbol *function);
// Whether a function, which may be null, or any that it reaches has one of the words.
bool outline_reaches(const Outline *outline, const Symbol *function, const char *words);
