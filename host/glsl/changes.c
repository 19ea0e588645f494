#include "glsl/changes.h"

#include "glsl/scanner.h"

// A field can change without being named, as in `p = Particle(...)`, unless the only particles are
// parameters of plain functions: those are all copies of the one being stepped.
static bool has_only_copies(const Outline *outline) {
    size_t particles = 0, parameters = 1; // The struct's own name counts as one.
    array_each (token, &outline->source->tokens) particles += token_is(token, "Particle");
    array_each (symbol, &outline->symbols) {
        if (symbol->kind != SYMBOL_FUNCTION) continue;
        for (const Token *t = symbol->body.first; t < symbol->body.end && !token_is(t, "{"); t++)
            parameters += token_is(t, "Particle") && token_in(t - 1, "( , in inout const");
    }
    return particles == parameters;
}

static void mark_member(const Layout *layout, const Token *name, Change change, Change *changes) {
    for (uint32_t i = 0; i < layout->count; i++)
        if (field_belongs_to(&layout->fields[i], name->text)) changes[i] = change;
}

// Whether a word is followed by an assignment, once components, indices and brackets are passed.
static bool is_assigned_to(const Token *word) {
    const Token *next = word + 1;
    while (token_in(next, ". [ )")) next = token_is(next, ".") ? next + 2 : token_skip(next);
    return token_in(next, SYNTAX_ASSIGNMENTS);
}

// If the token may write to what follows it, returns the end of that. Otherwise returns null.
static const Token *end_of_written(const Outline *outline, const Token *token, const Token *end) {
    if (token_in(token, "++ --")) return syntax_find(token, end, "; )");
    if (token->kind != TOKEN_WORD || !token_is(token + 1, "(")) return NULL;
    const Symbol *callee = outline_symbol(outline, token->text);
    bool writes = token_in(token, "modf frexp uaddCarry usubBorrow umulExtended imulExtended") ||
                  (callee && callee->writes_arguments);
    return writes ? token_skip(token + 1) : NULL;
}

// Marks the fields that the pass, or anything that it uses, names; or only those that it may write.
static void mark_named(const Outline *outline, const Pass *pass, bool only_written,
                       Change *changes) {
    bool *seen = memory_new(outline->symbols.count);
    ARRAY(Span) unread = {0};
    array_push(&unread, pass->function->body);
    while (unread.count) {
        Span span = unread.items[--unread.count];
        const Token *written_until = span.first;
        for (const Token *token = span.first; token < span.end; token++) {
            const Token *end = only_written ? end_of_written(outline, token, span.end) : NULL;
            if (end && end > written_until) written_until = end;
            if (token->kind != TOKEN_WORD) continue;
            if (!only_written || token < written_until || is_assigned_to(token))
                mark_member(&outline->layout, token, CHANGE_POSSIBLE, changes);
            for (const Symbol *s = outline_symbol(outline, token->text);
                 s && !seen[s - outline->symbols.items]; s = outline_next_symbol(outline, s)) {
                seen[s - outline->symbols.items] = true;
                if (s->kind != SYMBOL_STRUCT) array_push(&unread, s->body);
            }
        }
    }
    array_free(&unread);
    free(seen);
}

static void mark_expected(const Outline *outline, const Pass *pass, Change *changes) {
    const Symbol *function = pass->function;
    int depth = 0;
    for (const Token *token = function->body.first; token < function->body.end; token++) {
        depth += token_is(token, "{") - token_is(token, "}");
        if (depth != 1 || !token_in(token, "; { }") || !token_is(token + 2, ".")) continue;
        if (token_in(token + 4, "+= -= *="))
            mark_member(&outline->layout, token + 3, CHANGE_EXPECTED, changes);
    }
}

void changes_of_pass(const Outline *outline, const Pass *pass, Change *changes) {
    bool any = pass->uses & ~(USES_READ_GRIDS | USES_ADD_GRIDS) || !has_only_copies(outline);
    for (uint32_t i = 0; i < outline->layout.count; i++)
        changes[i] = any ? CHANGE_POSSIBLE : CHANGE_NONE;
    if (!any) mark_named(outline, pass, false, changes);
    mark_expected(outline, pass, changes);
}

void changes_find_assigned(const Outline *outline, const Pass *pass, bool *assigned) {
    bool any = pass->uses & ~(USES_READ_GRIDS | USES_ADD_GRIDS | USES_ID) ||
               !has_only_copies(outline) ||
               outline_reaches(outline, pass->function, "motes_loaded");
    Change changes[LAYOUT_MAX_FIELDS] = {CHANGE_NONE};
    if (!any) mark_named(outline, pass, true, changes);
    for (uint32_t i = 0; i < outline->layout.count; i++)
        assigned[i] = any || changes[i] != CHANGE_NONE;
}
