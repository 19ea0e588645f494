// The little of GLSL's grammar that the scanner needs: brackets, lists and statements.
#pragma once

#include "glsl/source.h"

// Drivers read code by recursion. Mesa overflows a stack of 8 MiB at a depth of about 19,000.
enum { SYNTAX_MAX_DEPTH = 16000 };

#define SYNTAX_ASSIGNMENTS "++ -- = += -= *= /= %= <<= >>= &= |= ^="
// GLSL's own functions that have an `out` parameter.
#define SYNTAX_WRITERS "modf frexp uaddCarry usubBorrow umulExtended imulExtended"

// Refuses stray characters, brackets that do not match, and code that is too deep. Sets `group` in
// each opening bracket.
bool syntax_check(Source *source, Error *error);

// The first token from `token` on that is in `list` and not within further brackets, or else `end`.
const Token *syntax_find(const Token *token, const Token *end, const char *list);
// How many arguments or parameters are between the bracket and its partner.
int syntax_count_arguments(const Token *open);
// Past the statement that starts at `first`, or null if it has no end. Adds the number of tokens
// read to `*effort`.
const Token *syntax_statement_end(const Token *first, size_t *effort);
