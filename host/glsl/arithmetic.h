// Works out constant expressions: those of #if, of array sizes, of pragmas and of `const`s.
#pragma once

#include "glsl/outline.h"

// An expression of whole numbers, in 64 bits. Returns null, or what is wrong. The caller has
// replaced any names that have a value; those that are left count as 0, as in an #if.
const char *arithmetic_evaluate(Span span, int64_t *value);

// Reads the longest expression that `*rest` starts with, and moves past it. Its numbers are real,
// so 1/120 is not 0, and it may name the shader's constants, which keep GLSL's own rules.
// Of a vector it gives one `component`; with -1, a vector is a problem.
// Returns null, or what is wrong.
const char *arithmetic_read_real(const Outline *outline, Span *rest, int component, double *value);

// The size of an array, which is between the bracket and its partner. False unless it is a whole
// number that is made of numbers and constants.
bool arithmetic_array_length(const Outline *outline, const Token *bracket, int64_t *length);
// The same for any span, but false too if a value on the way is negative or beyond an int, where
// GLSL's own arithmetic might wrap round.
bool arithmetic_read_count(const Outline *outline, Span span, int64_t *count);
