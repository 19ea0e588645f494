// Reads the heads of a behaviour's loops.
#pragma once

#include "glsl/outline.h"

// `for (int i = A; i < B; i++) body`, also with uint, <= or ++i, where the body neither leaves
// early nor changes i or B. Its number of rounds is known on entry.
typedef struct {
    const Token *type, *counter, *sign;
    Span from, to, body;
} CountedLoop;

// The condition of the `for` or `while` at `keyword`, or a null span if it is malformed.
Span loop_test(const Token *keyword);
// Whether a counted loop starts at the token. Adds the number of tokens read to `*effort`.
bool loop_is_counted(const Outline *outline, const Token *keyword, CountedLoop *loop,
                     size_t *effort);
