// Charges each loop to the budget. `for (A; B; C) D` becomes
//     if (motes_enter(site)) {} else for (A; (B) && motes_tick(site); C) D
// or, when its number of rounds is known on entry,
//     if (!motes_charge(site, rounds)) {} else for (A; B; C) D
#include "glsl/rewrite.h"

#include <string.h>

enum { DEEPEST = 200 };

static const Token *skip_directives(const Token *token, bool in_directive) {
    while (!in_directive && token->in_directive) token++;
    return token;
}

static const Token *statement_end(const Token *token, bool in_directive, int depth) {
    if (!token || depth > DEEPEST) return NULL;
    token = skip_directives(token, in_directive);
    if (token_is(token, "{")) return token_after_group(token);
    if (token_is(token, "do")) {
        const Token *tail = statement_end(token + 1, in_directive, depth + 1);
        return tail ? statement_end(tail, in_directive, depth + 1) : NULL;
    }
    if (token_in(token, "if for while switch for_each_neighbour") && token_is(token + 1, "(")) {
        const Token *end = statement_end(token_after_group(token + 1), in_directive, depth + 1);
        const Token *next = end ? skip_directives(end, in_directive) : NULL;
        return next && token_is(token, "if") && token_is(next, "else")
                   ? statement_end(next + 1, in_directive, depth + 1)
                   : end;
    }
    // A macro may stand for the head of a statement, so a block ends one too.
    for (; token->kind != TOKEN_END && !(in_directive && token->kind == TOKEN_DIRECTIVE_END);
         token++) {
        if (token->in_directive != in_directive) continue;
        if (token_is(token, ";")) return token + 1;
        if (token_is(token, "}")) return token;
        if (token_is(token, "{") && !token_is(token - 1, "=")) return token_after_group(token);
    }
    return NULL;
}

const Token *loops_statement_end(const Token *first) {
    return statement_end(first, first[-1].in_directive, 0);
}

static bool has_outputs(const Symbol *symbol) {
    for (const Token *token = symbol->body.first; token < symbol->body.end && !token_is(token, "{");
         token++)
        if (token_in(token, "out inout")) return true;
    return false;
}

// A macro that is one number.
static bool is_literal(const Symbol *symbol) {
    return symbol->kind == SYMBOL_MACRO && symbol->body.end - symbol->body.first == 1 &&
           symbol->body.first->kind == TOKEN_NUMBER;
}

// Whether the body might leave early or write the scalar `name`. In doubt, it might.
static bool may_disturb(const Outline *outline, Span body, const char *name) {
    const Token *written_until =
        body.first; // The end of the last call that can write its arguments.
    for (const Token *token = body.first; token < body.end; token++) {
        if (token->kind != TOKEN_WORD || token_is(token - 1, ".")) continue;
        if (token_in(token, "break return")) return true;
        bool writes = token_in(token, "modf frexp uaddCarry usubBorrow umulExtended imulExtended");
        for (const Symbol *s = outline_symbol(outline, token->text); s;
             s = outline_next_symbol(outline, s)) {
            if (s->kind == SYMBOL_MACRO && !is_literal(s)) return true;
            writes |= s->kind == SYMBOL_FUNCTION && has_outputs(s);
        }
        if (writes && token_is(token + 1, "(")) {
            const Token *end = token_after_group(token + 1);
            written_until = end ? MAX(written_until, end) : body.end;
        }
        if (!token_is(token, name)) continue;
        const Token *left = token - 1, *right = token + 1;
        if (token < written_until && token_in(left, "( ,")) return true;
        for (; token_is(left, "(") && token_is(right, ")"); right++) left--;
        if (token_in(left, "++ --") || token_in(right, "++ -- = += -= *= /= %= <<= >>= &= |= ^= ."))
            return true;
    }
    return false;
}

// Whether an expression has no effects, and keeps its value while `body` runs.
static bool is_steady(const Outline *outline, Span span, Span body, const char *counter) {
    for (const Token *token = span.first; token < span.end; token++) {
        if (token->kind == TOKEN_NUMBER || token_in(token, "( ) + - * / % .")) continue;
        if (token->kind != TOKEN_WORD && !token_is(token, ",")) return false;
        if (token_is(token - 1, ".") || token_is(token, ",")) continue;
        const Symbol *symbol = outline_symbol(outline, token->text);
        if (token_is(token, counter) || (symbol && outline_next_symbol(outline, symbol)))
            return false;
        if (symbol && symbol->kind != SYMBOL_CONSTANT && symbol->kind != SYMBOL_UNIFORM &&
            !is_literal(symbol))
            return false;
        if (token_is(token + 1, "(") && !token_in(token, "min max clamp int uint")) return false;
        if (!token_is(token + 1, "(") && may_disturb(outline, body, token->text)) return false;
    }
    return span.first < span.end;
}

static bool has_bare_comma(Span span) {
    for (const Token *token = span.first; token && token < span.end;)
        if (token_is(token, ","))
            return true;
        else
            token = token_is(token, "(") ? token_after_group(token) : token + 1;
    return false;
}

// For `for (int i = A; i < B; i++)`, writes the number of rounds as an expression.
static bool count_rounds(const Outline *outline, const Token *open, Span test, Span body,
                         Text *out) {
    const Token *type = open + 1, *name = open + 2, *step = test.end + 1;
    if (open->in_directive || !token_in(type, "int uint") || !token_is(open + 3, "=") ||
        !token_is(test.first, name->text) || !token_is(test.first + 1, "<") ||
        step + 3 != body.first ||
        !((token_is(step, name->text) && token_is(step + 1, "++")) ||
          (token_is(step, "++") && token_is(step + 1, name->text))))
        return false;
    Span from = {open + 4, test.first - 1}, to = {test.first + 2, test.end};
    if (has_bare_comma(from) || has_bare_comma(to) || may_disturb(outline, body, name->text) ||
        !is_steady(outline, from, (Span){body.first, body.first}, name->text) ||
        !is_steady(outline, to, body, name->text))
        return false;
    Text a = {0}, b = {0};
    tokens_spell(from.first, from.end, &a);
    tokens_spell(to.first, to.end, &b);
    text_format(out,
                "%s(%s) < (%s) ? abs(float(%s) - float(%s(%s))) + (float(%s) < float(%s(%s)) ? 4e9 "
                ": 0.0) : 0.0",
                type->text, a.data, b.data, b.data, type->text, a.data, b.data, type->text, a.data);
    text_free(&a);
    text_free(&b);
    return true;
}

// The condition between a loop's brackets, or a null span.
static Span find_test(const Token *keyword, const Token *close) {
    if (token_is(keyword, "while")) return (Span){keyword + 2, close};
    const Token *marks[2] = {0};
    int found = 0;
    for (const Token *token = keyword + 2; token < close; token++)
        if (token_is(token, ";") && found++ < 2) marks[found - 1] = token;
    return found == 2 ? (Span){marks[0] + 1, marks[1]} : (Span){0};
}

static bool any_barrier(const Outline *outline) {
    return outline->own_main && outline->passes.items[0].uses & USES_BARRIER;
}

static void append(char **slot, char *addition) {
    char *joined = string_format("%s%s", *slot ? *slot : "", addition);
    free(*slot);
    free(addition);
    *slot = joined;
}

bool loops_guard(Rewrite *rewrite, const Outline *outline, const Token *keyword, Error *error) {
    Edit *start = rewrite_edit(rewrite, outline, keyword);
    if (start->after) return true; // The `while` of a `do`, which is guarded already.
    const Token *head = keyword;
    if (token_is(keyword, "do")) head = loops_statement_end(keyword + 1);
    // A loop that cannot be read is left to the compiler, or is met again at its `while`.
    if (!head || !token_in(head, head == keyword ? "for while" : "while")) return true;
    const Token *after = token_is(head + 1, "(") ? token_after_group(head + 1) : NULL;
    Span test = after ? find_test(head, after - 1) : (Span){0};
    if (!test.first)
        return source_fail(outline->source, head, error,
                           "write this loop as `%s`, with those marks in plain sight",
                           token_is(head, "for") ? "for (start; test; next)" : "while (test)");

    Span body =
        head == keyword ? (Span){after, loops_statement_end(after)} : (Span){keyword + 1, head};
    bool together =
        body.end && outline_uses(outline, (Span){keyword + 1, MAX(after, body.end)}) & USES_BARRIER;
    size_t site = rewrite_add_site(rewrite, keyword, NULL);
    Text rounds = {0};
    if (token_is(keyword, "for") && body.end &&
        count_rounds(outline, keyword + 1, test, body, &rounds)) {
        append(&start->before, string_format("if (!%s(motes_charge(%zuu, %s))) {} else ",
                                             together ? "motes_agree" : "", site, rounds.data));
        text_free(&rounds);
        return true;
    }
    if (token_is(keyword, "while") && token_is(after, ";") &&
        keyword > outline->source->tokens.items && token_is(keyword - 1, "}"))
        start = NULL; // Perhaps the tail of a `do` that a macro hides: nothing may come before it.
    if (start) append(&start->before, string_format("if (motes_enter(%zuu)) {} else ", site));
    string_replace(&rewrite_edit(rewrite, outline, head)->after, "");

    if (token_is(test.first, "bool") && token_is(test.first + 2, "=")) test.first += 3;
    // A loop whose body is out of sight may hold a barrier, so it must not depend on other loops.
    const char *tick = !body.end && any_barrier(outline) ? "motes_tick_alone" : "motes_tick";
    const char *empty = test.first == test.end ? "true" : "";
    append(&rewrite_edit(rewrite, outline, test.first - 1)->after,
           together ? string_format(" motes_agree(motes_tick(%zuu)) && (%s", site, empty)
                    : string_format(" (%s", empty));
    append(&rewrite_edit(rewrite, outline, test.end)->before,
           together ? string_copy(")") : string_format(") && %s(%zuu)", tick, site));
    return true;
}
