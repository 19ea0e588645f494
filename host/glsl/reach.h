// Which of a shader's declarations one program needs. Leaving out the rest keeps the program's text
// the same through edits elsewhere, and so spares it a compile.
#pragma once

#include "glsl/outline.h"

typedef enum {
    REACH_HELD,
    REACH_UNREACHED, // In a function, a constant or a uniform that nothing held has named yet.
    REACH_LEFT_OUT,  // In a default that the host sets, and so is no part of the program.
} TokenReach;

typedef struct Reach {
    const Outline *outline;
    TokenReach *tokens; // One for each of the source's.
} Reach;

// Holds what every program needs, such as structs and variables, and whatever those name. Only with
// `has_defaults` are uniforms left with the defaults that a driver has to work out.
Reach reach_create(const Outline *outline, bool has_defaults);
// Adds all that has this name, and what that names in turn.
void reach_add(Reach *reach, const char *name);
// The same for each word of some GLSL.
void reach_add_text(Reach *reach, const char *text);
bool reach_holds(const Reach *reach, const Token *token);
void reach_free(Reach *reach);
