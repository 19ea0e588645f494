#include "glsl/rewrite.h"

enum { FREE_EFFORT = 1 << 20, EFFORT_PER_TOKEN = 24 };

Edit *rewrite_edit(Rewrite *rewrite, const Token *token) {
    return &rewrite->edits[token - rewrite->outline->source->tokens.items];
}

bool rewrite_is_spent(const Rewrite *rewrite) {
    return rewrite->effort > FREE_EFFORT + EFFORT_PER_TOKEN * rewrite->edit_count;
}

const Token *rewrite_after_group(Rewrite *rewrite, const Token *open) {
    const Token *after = token_after_group(open);
    rewrite->effort += after ? (size_t)(after - open) : rewrite->edit_count;
    return after;
}

size_t rewrite_add_site(Rewrite *rewrite, const Token *token, char *label) {
    array_push(&rewrite->sites, (Site){token, label});
    rewrite->has_prints |= label != NULL;
    rewrite->has_loops |= label == NULL;
    return rewrite->sites.count - 1;
}

static void replace(Rewrite *rewrite, Span span, const char *text) {
    for (const Token *token = span.first; token < span.end; token++)
        string_replace(&rewrite_edit(rewrite, token)->instead, text);
}

// Mesa stops counting lines inside a macro's arguments, so they are put on one.
static void join_lines(Rewrite *rewrite, const Token *name, const Token *end) {
    for (const Token *token = name + 1; end && token < end; token++)
        rewrite_edit(rewrite, token)->joined = true;
}

// `name(` becomes `replacement(site, `.
static void number_call(Rewrite *rewrite, const Token *name, const char *replacement, char *label) {
    replace(rewrite, (Span){name, name + 1}, replacement);
    Edit *open = rewrite_edit(rewrite, name + 1);
    free(open->instead);
    open->instead = string_format("(%zuu, ", rewrite_add_site(rewrite, name, label));
}

// An optional function may be inside #if, so the preprocessor is left to say whether it exists.
// With a null `returns`, any signature will do.
static void mark_function(Rewrite *rewrite, const char *name, const char *returns) {
    const Outline *outline = rewrite->outline;
    for (const Symbol *s = outline_symbol(outline, name); s; s = outline_next_symbol(outline, s)) {
        if (returns ? !outline_takes_particle(s, returns) : s->kind != SYMBOL_FUNCTION) continue;
        Edit *edit = rewrite_edit(rewrite, s->name);
        if (!edit->marker) edit->marker = string_format("#define MOTES_HAS_%s", name);
    }
}

static bool plan_call(Rewrite *rewrite, const Token *name, Error *error) {
    const Outline *outline = rewrite->outline;
    if (token_is(name, "main")) replace(rewrite, (Span){name, name + 1}, "motes_own_main");
    if (!name->in_directive && !rewrite_edit(rewrite, name)->joined &&
        outline_is_macro(outline, name))
        join_lines(rewrite, name, rewrite_after_group(rewrite, name + 1));
    if (!token_in(name, "for_each_neighbour motes_print")) return true;
    const Token *after = rewrite_after_group(rewrite, name + 1);
    if (!after) return source_fail(outline->source, name, error, "this '(' is never closed");
    if (token_is(name, "motes_print")) {
        Text label = {0};
        tokens_spell(name + 2, MIN(after - 1, name + 2 + 64), &label);
        number_call(rewrite, name, "motes_print_at", text_take(&label));
        return true;
    }
    if (after != name + 4 || name[2].kind != TOKEN_WORD)
        return source_fail(outline->source, name, error,
                           "write for_each_neighbour(n), with one name");
    number_call(rewrite, name, "MOTES_FOR_EACH_NEIGHBOUR", NULL);
    // The macro ends in `else`, which Mesa would join to a word that followed at once.
    replace(rewrite, (Span){after - 1, after}, ") ");
    join_lines(rewrite, name, after);
    return true;
}

bool rewrite_plan(Rewrite *rewrite, const Outline *outline, bool guard, Error *error) {
    const Tokens *tokens = &outline->source->tokens;
    *rewrite = (Rewrite){.outline = outline,
                         .edits = memory_new(tokens->count * sizeof(Edit)),
                         .edit_count = tokens->count};
    mark_function(rewrite, "spawn", "void");
    mark_function(rewrite, "main", NULL);
    mark_function(rewrite, "shade", "vec4");
    mark_function(rewrite, "draw_radius", "float");
    // The wrapper declares the struct itself, ahead of the host's code.
    replace(rewrite, outline->particle, "");
    array_each (size, &outline->group_sizes) {
        rewrite_edit(rewrite, size->first)->before = string_copy("MOTES_IN_OWN_MAIN(");
        rewrite_edit(rewrite, size->end - 1)->after = string_copy(")");
        join_lines(rewrite, size->first, size->end);
    }

    for (const Token *token = tokens->items; token->kind != TOKEN_END; token++) {
        if (token_opens(token, "pragma error")) {
            const Token *first = token;
            while (token->kind != TOKEN_DIRECTIVE_END) token++;
            if (token_is(first + 1, "pragma") && token_is(first + 2, "motes"))
                replace(rewrite, (Span){first, token}, "");
        }
        if (token->kind != TOKEN_WORD) continue;
        if (guard && token_in(token, "for while do") && !loops_guard(rewrite, token, error))
            return false;
        if (token_is(token + 1, "(") && !plan_call(rewrite, token, error)) return false;
        if (rewrite_is_spent(rewrite))
            return source_fail(outline->source, token, error,
                               "the code here is nested too deeply for motes to read");
    }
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
