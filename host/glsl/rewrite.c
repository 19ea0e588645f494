#include "glsl/rewrite.h"

Edit *rewrite_edit(Rewrite *rewrite, const Outline *outline, const Token *token) {
    return &rewrite->edits[token - outline->source->tokens.items];
}

size_t rewrite_add_site(Rewrite *rewrite, const Token *token, char *label) {
    array_push(&rewrite->sites, (Site){token, label});
    rewrite->has_prints |= label != NULL;
    rewrite->has_loops |= label == NULL;
    return rewrite->sites.count - 1;
}

static void replace(Rewrite *rewrite, const Outline *outline, Span span, const char *text) {
    for (const Token *token = span.first; token < span.end; token++)
        string_replace(&rewrite_edit(rewrite, outline, token)->instead, text);
}

// `name(` becomes `replacement(site, `.
static void number_call(Rewrite *rewrite, const Outline *outline, const Token *name,
                        const char *replacement, char *label) {
    replace(rewrite, outline, (Span){name, name + 1}, replacement);
    Edit *open = rewrite_edit(rewrite, outline, name + 1);
    free(open->instead);
    open->instead = string_format("(%zuu, ", rewrite_add_site(rewrite, name, label));
}

// An optional function may be inside #if, so the preprocessor is left to say whether it exists.
static void mark_function(Rewrite *rewrite, const Outline *outline, const char *name,
                          const char *returns) {
    for (const Symbol *s = outline_symbol(outline, name); s; s = outline_next_symbol(outline, s)) {
        if (!outline_takes_particle(s, returns)) continue;
        Edit *edit = rewrite_edit(rewrite, outline, s->name);
        if (!edit->marker) edit->marker = string_format("#define MOTES_HAS_%s", name);
    }
}

bool rewrite_plan(Rewrite *rewrite, const Outline *outline, bool guard, Error *error) {
    const Tokens *tokens = &outline->source->tokens;
    *rewrite =
        (Rewrite){.edits = memory_new(tokens->count * sizeof(Edit)), .edit_count = tokens->count};
    mark_function(rewrite, outline, "spawn", "void");
    mark_function(rewrite, outline, "shade", "vec4");
    mark_function(rewrite, outline, "draw_radius", "float");
    // The wrapper declares the struct itself, ahead of the host's code.
    replace(rewrite, outline, outline->particle, "");
    if (outline->group_size.first) {
        rewrite_edit(rewrite, outline, outline->group_size.first)->before =
            string_copy("MOTES_IN_OWN_MAIN(");
        rewrite_edit(rewrite, outline, outline->group_size.end - 1)->after = string_copy(")");
    }

    for (const Token *token = tokens->items; token->kind != TOKEN_END; token++) {
        if (token_opens(token, "pragma error extension")) {
            const Token *first = token;
            while (token->kind != TOKEN_DIRECTIVE_END) token++;
            if (token_is(first + 2, "motes")) replace(rewrite, outline, (Span){first, token}, "");
        }
        if (token->kind != TOKEN_WORD) continue;
        if (guard && token_in(token, "for while do") &&
            !loops_guard(rewrite, outline, token, error))
            return false;
        if (!token_is(token + 1, "(")) continue;
        if (token_is(token, "main"))
            replace(rewrite, outline, (Span){token, token + 1}, "motes_own_main");
        if (!token_in(token, "for_each_neighbour motes_print")) continue;
        const Token *after = token_after_group(token + 1);
        if (!after) return source_fail(outline->source, token, error, "this '(' is never closed");
        if (token_is(token, "motes_print")) {
            Text label = {0};
            tokens_spell(token + 2, after - 1, &label);
            number_call(rewrite, outline, token, "motes_print_at", text_take(&label));
        } else {
            if (after != token + 4 || token[2].kind != TOKEN_WORD)
                return source_fail(outline->source, token, error,
                                   "write for_each_neighbour(n), with one name");
            const Token *end = loops_statement_end(after);
            rewrite->nests_neighbours |=
                !end || outline_uses(outline, (Span){after, end}) & USES_NEIGHBOURS;
            number_call(rewrite, outline, token, "MOTES_FOR_EACH_NEIGHBOUR", NULL);
        }
    }
    // A macro that holds the head of a neighbour loop hides where that loop ends.
    array_each (symbol, &outline->symbols)
        rewrite->nests_neighbours |= symbol->kind == SYMBOL_MACRO && symbol->uses & USES_NEIGHBOURS;
    return true;
}

void rewrite_free(Rewrite *rewrite) {
    for (Edit *edit = rewrite->edits; edit && edit < rewrite->edits + rewrite->edit_count; edit++) {
        free(edit->marker);
        free(edit->before);
        free(edit->instead);
        free(edit->after);
    }
    free(rewrite->edits);
    array_each (site, &rewrite->sites) free(site->label);
    array_free(&rewrite->sites);
}
