// The changes that a behaviour's tokens need: loops unrolled and charged to a budget, and loops and
// prints numbered so that the GPU can say which one it means. shaders/behaviour/guard.glsl is the
// other half.
#pragma once

#include "glsl/listing.h"
#include "glsl/outline.h"

// A loop or a print.
typedef struct {
    const Token *token; // Where it is written, which may be in a macro.
    char *label;        // What a print prints, or null for a loop.
} Site;

typedef struct Rewrite {
    const Outline *outline;
    Edit *edits; // One for each token.
    size_t edit_count;
    ARRAY(Site) sites;
    bool has_loops, has_prints, has_near_loops, has_pow;
    bool has_group_ids; // It names gl_GlobalInvocationID, gl_WorkGroupID or gl_NumWorkGroups.
    size_t effort;      // Tokens read so far. Each loop reads its body, so nesting multiplies this.
} Rewrite;

// Free it even if this fails.
bool rewrite_plan(Rewrite *rewrite, const Outline *outline, bool guard, Error *error);
// Has the text follow a token, ahead of whatever was to follow it. Takes `text`.
void rewrite_insert_after(Rewrite *rewrite, const Token *token, char *text);
// Takes back the unrolling of loops. What they are charged stays as it was.
void rewrite_keep_loops(Rewrite *rewrite);
void rewrite_free(Rewrite *rewrite);
