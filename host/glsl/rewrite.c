#include "glsl/rewrite.h"

#include "glsl/scanner.h"

enum { FREE_EFFORT = 1 << 20, EFFORT_PER_TOKEN = 24 };

Edit *rewrite_edit(Rewrite *rewrite, const Token *token) {
    return &rewrite->edits[token - rewrite->outline->source->tokens.items];
}

size_t rewrite_add_site(Rewrite *rewrite, const Token *token, char *label) {
    array_push(&rewrite->sites, (Site){token->written, label});
    rewrite->has_prints |= label != NULL;
    rewrite->has_loops |= label == NULL;
    return rewrite->sites.count - 1;
}

// Takes `text`. It all goes on the first token's line, since Mesa stops counting lines within the
// arguments of a macro.
static void replace(Rewrite *rewrite, Span span, char *text) {
    for (const Token *token = span.first; token < span.end; token++)
        string_replace(&rewrite_edit(rewrite, token)->instead, token == span.first ? text : "");
    free(text);
}

// `motes_print(x)` becomes `motes_print_at(site, x)`.
static void number_print(Rewrite *rewrite, const Token *name) {
    enum { LONGEST_LABEL = 64 }; // In tokens.
    const Token *close = token_skip(name + 1) - 1;
    Span span = {name + 2, close};
    if (!name[1].macro && !close->macro && name[1].file == close->file)
        span = (Span){name[1].written + 1, close->written};
    if (span.end - span.first > LONGEST_LABEL) span.end = span.first + LONGEST_LABEL;
    Text label = {0};
    tokens_spell(span, &label);
    size_t site = rewrite_add_site(rewrite, name, text_take(&label));
    replace(rewrite, (Span){name, name + 2}, string_format("motes_print_at(%zuu, ", site));
}

// The quick walk has one queue, so no other may run within it. And it looks far ahead, which is
// wasted on a loop that is left early.
static bool can_sift(Rewrite *rewrite, const Token *first) {
    Span body = {first, syntax_statement_end(first, &rewrite->effort)};
    if (!body.end) return false;
    rewrite->effort += (size_t)(body.end - body.first);
    for (const Token *token = body.first; token < body.end; token++)
        if (token_in(token, "break return")) return false;
    return !(outline_uses(rewrite->outline, body).possible & USES_OWN_NEIGHBOURS);
}

static bool number_neighbour_loop(Rewrite *rewrite, const Token *name, Error *error) {
    if (name[1].group != 2 || name[2].kind != TOKEN_WORD)
        return source_fail(rewrite->outline->source, name, error,
                           "write for_each_neighbour(n), with one name");
    // The macro ends in `else`, which Mesa would join to a word that followed with no space.
    replace(rewrite, (Span){name, name + 4},
            string_format("MOTES_%s_EACH_NEIGHBOUR(%zuu, %s) ",
                          can_sift(rewrite, name + 4) ? "SIFT" : "FOR",
                          rewrite_add_site(rewrite, name, NULL), name[2].text));
    return true;
}

// The place and the reach stay outside any macro's arguments, so that errors keep their lines.
static bool number_near_loop(Rewrite *rewrite, const Token *name, Error *error) {
    if (syntax_count_arguments(name + 1) != 3 || name[2].kind != TOKEN_WORD ||
        !token_is(name + 3, ","))
        return source_fail(rewrite->outline->source, name, error,
                           "write for_each_near(n, place, reach), with a name, a vec3 and a float");
    const Token *end = token_skip(name + 1);
    replace(rewrite, (Span){name, name + 4},
            string_copy("for (motes_Near motes_near = motes_near_begin("));
    replace(rewrite, (Span){end - 1, end},
            string_format(") MOTES_FOR_EACH_NEAR(%zuu, %s) ", rewrite_add_site(rewrite, name, NULL),
                          name[2].text));
    rewrite->has_near_loops = true;
    return true;
}

static bool number_walk(Rewrite *rewrite, const Token *name, Error *error) {
    if (token_is(name, "for_each_near")) return number_near_loop(rewrite, name, error);
    return number_neighbour_loop(rewrite, name, error);
}

// The host dispatches work groups in two dimensions, but a behaviour sees one line of them.
static void flatten_group_ids(Rewrite *rewrite, const Token *token) {
    if (!token_in(token, "gl_GlobalInvocationID gl_WorkGroupID gl_NumWorkGroups")) return;
    replace(rewrite, (Span){token, token + 1}, string_format("motes_%s()", token->text));
    rewrite->has_group_ids = true;
}

bool rewrite_plan(Rewrite *rewrite, const Outline *outline, bool guard, Error *error) {
    const Tokens *tokens = &outline->source->tokens;
    *rewrite = (Rewrite){.outline = outline,
                         .edits = memory_new(tokens->count * sizeof(Edit)),
                         .edit_count = tokens->count};
    // The wrapper declares the structs itself, ahead of the host's code.
    replace(rewrite, outline->particle, string_copy(""));
    array_each (grid, &outline->grids) replace(rewrite, grid->declaration, string_copy(""));
    array_each (size, &outline->group_sizes) {
        Text text = {0};
        text_add(&text, "MOTES_IN_OWN_MAIN(");
        tokens_spell(*size, &text);
        text_add(&text, ")");
        replace(rewrite, *size, text_take(&text));
    }

    for (const Token *token = tokens->items; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_WORD) continue;
        if (guard && token_in(token, "for while do") && !loops_guard(rewrite, token, error))
            return false;
        if (rewrite->effort > FREE_EFFORT + EFFORT_PER_TOKEN * tokens->count)
            return source_fail(outline->source, token, error,
                               "the loops here are nested too deeply for motes to read");
        flatten_group_ids(rewrite, token);
        if (!token_is(token + 1, "(")) continue;
        if (token_is(token, "main"))
            replace(rewrite, (Span){token, token + 1}, string_copy("motes_own_main"));
        if (token_is(token, "motes_print")) number_print(rewrite, token);
        if (outline_is_walk(outline, token) && !number_walk(rewrite, token, error)) return false;
    }
    return true;
}

void rewrite_free(Rewrite *rewrite) {
    for (Edit *edit = rewrite->edits; edit && edit < rewrite->edits + rewrite->edit_count; edit++) {
        free(edit->before);
        free(edit->instead);
        free(edit->after);
    }
    free(rewrite->edits);
    array_each (site, &rewrite->sites) free(site->label);
    array_free(&rewrite->sites);
}
