// The steps of outline_scan, in order, and what they share. Only for use within this folder.
#pragma once

#include "glsl/outline.h"

// Drivers read code by recursion. Mesa overflows a stack of 8 MiB at a depth of about 19,000.
enum { SYNTAX_MAX_DEPTH = 16000 };

// Refuses stray characters, brackets that do not match, and code that is too deep. Sets `group` in
// each opening bracket.
bool syntax_check(Source *source, Error *error);
bool declarations_read_particle(Outline *outline, Error *error);
bool declarations_read_uniforms(Outline *outline, Span span, Error *error);
bool pragmas_read(Outline *outline, Error *error);
bool uses_find(Outline *outline, Error *error);
bool entries_find(Outline *outline, Error *error);

// Adds the fields of a struct to `layout`, in order.
bool declarations_read_struct(const Outline *outline, const Symbol *type, Layout *layout,
                              Error *error);
// If the shader has a grid and no struct Particle, gives the outline a stand-in and returns true.
bool grid_specs_replace_particle(Outline *outline);
// Before and after a grid pragma's keys are read. The first finds the grid's struct.
bool grid_specs_begin(Outline *outline, GridSpec *grid, const Token *type, Error *error);
bool grid_specs_finish(const Outline *outline, const GridSpec *grid, Error *error);
// Before a rule joins the grid's.
bool grid_specs_check_rule(const Outline *outline, const GridSpec *grid, const FieldRule *rule,
                           Error *error);
// The USES_ bit for a word that reads a grid or adds to one, or else 0.
unsigned grid_specs_uses(const Outline *outline, const Token *word);
// Whether the host may call the function: it has an entry point's name, or a pass's, and
// parameters.
bool entries_include(const Outline *outline, const Symbol *function);
// Why code cannot have one of these USES_ bits, to follow "in spawn, ".
const char *uses_rule(unsigned uses);

// The first token from `token` on that is in `list` and not within further brackets, or else `end`.
const Token *syntax_find(const Token *token, const Token *end, const char *list);
// How many arguments or parameters are between the bracket and its partner.
int syntax_count_arguments(const Token *open);
// Past the statement that starts at `first`, or null if it has no end. Adds the number of tokens
// read to `*effort`.
const Token *syntax_statement_end(const Token *first, size_t *effort);

#define SYNTAX_ASSIGNMENTS "++ -- = += -= *= /= %= <<= >>= &= |= ^="
#define outline_fail(outline, ...) source_fail((outline)->source, __VA_ARGS__)
