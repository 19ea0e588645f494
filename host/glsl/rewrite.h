// The changes that a behaviour's tokens need: loops charged to a budget, and loops and prints
// numbered so that the GPU can say which one it means. shaders/kernel/guard.glsl is the other half.
#pragma once

#include "glsl/listing.h"
#include "glsl/outline.h"

typedef struct {
    const Token *token;
    char *label; // What a print prints, or null for a loop.
} Site;

typedef struct {
    const Outline *outline;
    Edit *edits; // One for each token.
    size_t edit_count;
    ARRAY(Site) sites;
    bool has_loops, has_prints;
    size_t effort; // Tokens read so far. Each loop reads its body, so nesting multiplies this.
} Rewrite;

// Free it even if this fails.
bool rewrite_plan(Rewrite *rewrite, const Outline *outline, bool guard, Error *error);
void rewrite_free(Rewrite *rewrite);

// The parts of rewrite_plan.
Edit *rewrite_edit(Rewrite *rewrite, const Token *token);
size_t rewrite_add_site(Rewrite *rewrite, const Token *token, char *label);
bool rewrite_is_spent(const Rewrite *rewrite);
// token_after_group, counted as effort.
const Token *rewrite_after_group(Rewrite *rewrite, const Token *open);
// Past the statement at `first`, or null if it does not end within its directive or file.
const Token *loops_statement_end(Rewrite *rewrite, const Token *first);
bool loops_guard(Rewrite *rewrite, const Token *keyword, Error *error);
