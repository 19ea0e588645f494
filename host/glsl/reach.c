#include "glsl/reach.h"

#include "glsl/syntax.h"

typedef ARRAY(Span) Spans;

static TokenReach *reach_of(const Reach *reach, const Token *token) {
    return &reach->tokens[token - reach->outline->source->tokens.items];
}

bool reach_holds(const Reach *reach, const Token *token) {
    return *reach_of(reach, token) == REACH_HELD;
}

static void mark(Reach *reach, Span span, TokenReach how) {
    for (const Token *token = span.first; token < span.end; token++)
        if (*reach_of(reach, token) != REACH_LEFT_OUT) *reach_of(reach, token) = how;
}

// The whole declaration of a symbol, or an empty span if every program must have it. The first
// value of a variable may call a function that has effects.
static Span optional_declaration(const Outline *outline, const Symbol *symbol) {
    if (symbol->kind == SYMBOL_FUNCTION) return (Span){symbol->first, symbol->body.end};
    if (symbol->kind != SYMBOL_CONSTANT && symbol->kind != SYMBOL_UNIFORM) return (Span){0};
    const Token *last = tokens_span(&outline->source->tokens).end;
    const Token *end = syntax_find(symbol->first, last, "; struct");
    return end < last && token_is(end, ";") ? (Span){symbol->first, end + 1} : (Span){0};
}

static void hold_named(Reach *reach, const char *name, Spans *unread) {
    const Outline *outline = reach->outline;
    for (const Symbol *symbol = outline_symbol(outline, name); symbol;
         symbol = outline_next_symbol(outline, symbol)) {
        if (reach_holds(reach, symbol->name)) continue;
        Span span = optional_declaration(outline, symbol);
        mark(reach, span, REACH_HELD);
        array_push(unread, span);
    }
}

// Holds what the spans name, and frees them.
static void follow_names(Reach *reach, Spans *unread) {
    while (unread->count) {
        Span span = unread->items[--unread->count];
        for (const Token *token = span.first; token < span.end; token++) {
            bool is_member = token > span.first && token_is(token - 1, ".");
            if (token->kind == TOKEN_WORD && !is_member && reach_holds(reach, token))
                hold_named(reach, token->text, unread);
        }
    }
    array_free(unread);
}

Reach reach_create(const Outline *outline, bool has_defaults) {
    const Tokens *tokens = &outline->source->tokens;
    Reach reach = {outline, memory_new(tokens->count * sizeof(TokenReach))};
    array_each (symbol, &outline->symbols)
        if (reach_holds(&reach, symbol->name))
            mark(&reach, optional_declaration(outline, symbol), REACH_UNREACHED);
    array_each (uniform, &outline->uniforms)
        if (uniform->has_plain_default || !has_defaults)
            mark(&reach, uniform->value, REACH_LEFT_OUT);
    Spans unread = {0};
    array_push(&unread, tokens_span(tokens));
    follow_names(&reach, &unread);
    return reach;
}

void reach_add(Reach *reach, const char *name) {
    Spans unread = {0};
    hold_named(reach, name, &unread);
    follow_names(reach, &unread);
}

void reach_add_text(Reach *reach, const char *text) {
    Text word = {0};
    while (*text) {
        size_t length = 0;
        while (is_word_letter(text[length])) length++;
        word.length = 0;
        text_add_bytes(&word, text, length);
        if (length) reach_add(reach, word.data);
        text += MAX(length, 1);
    }
    text_free(&word);
}

void reach_free(Reach *reach) {
    free(reach->tokens);
}
