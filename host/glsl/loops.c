#include "glsl/loops.h"

#include "glsl/syntax.h"

enum { LONGEST_BOUND = 24 }; // In tokens.

Span loop_test(const Token *keyword) {
    if (!token_is(keyword + 1, "(")) return (Span){0};
    const Token *close = token_skip(keyword + 1) - 1;
    if (token_is(keyword, "while")) return (Span){keyword + 2, close};
    const Token *first = syntax_find(keyword + 2, close, ";");
    const Token *second = syntax_find(first + 1, close, ";");
    return second < close ? (Span){first + 1, second} : (Span){0};
}

// Whether the body might leave early or write the variable `name`. In doubt, it might.
static bool may_disturb(const Outline *outline, Span body, const char *name, size_t *effort) {
    int depth = 0; // Of brackets, within a call that can write its arguments.
    bool writes = false;
    for (const Token *token = body.first; token < body.end; token++) {
        ++*effort;
        if (token_is(token, "(") && (depth || writes)) depth++;
        if (token_is(token, ")") && depth) depth--;
        writes = false;
        if (token->kind != TOKEN_WORD || token_is(token - 1, ".")) continue;
        const Symbol *symbol = outline_symbol(outline, token->text);
        if (token_in(token, "break return")) return true;
        writes = (symbol && symbol->writes_arguments) || token_in(token, SYNTAX_WRITERS);
        if (!token_is(token, name)) continue;
        const Token *left = token - 1, *right = token + 1;
        if (depth && token_in(left, "( ,")) return true;
        for (; token_is(left, "(") && token_is(right, ")"); right++) left--;
        if (token_in(left, "++ --") || token_in(right, SYNTAX_ASSIGNMENTS " . [")) return true;
    }
    return false;
}

// As `a` does in `a.length()` and `a.b.length()`.
static bool asks_for_length(const Token *name) {
    for (; token_is(name + 1, "."); name += 2)
        if (token_is(name + 2, "length") && token_is(name + 3, "(")) return true;
    return false;
}

// Whether an expression has no effects, and keeps its value while `body` runs.
static bool is_steady(const Outline *outline, Span span, Span body, const char *counter,
                      size_t *effort) {
    if (span.first >= span.end || span.end - span.first > LONGEST_BOUND) return false;
    int depth = 0;
    for (const Token *token = span.first; token < span.end; token++) {
        if (token_is(token, "(")) depth++;
        if (token_is(token, ")")) depth--;
        if (token->kind == TOKEN_NUMBER || token_in(token, "( ) + - * / % .") ||
            (depth && token_is(token, ",")))
            continue;
        if (token->kind != TOKEN_WORD || token_is(token, counter)) return false;
        const Symbol *symbol = outline_symbol(outline, token->text);
        if (token_is(token - 1, ".")) continue;
        if (symbol && (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_VARIABLE ||
                       outline_next_symbol(outline, symbol)))
            return false;
        if (token_is(token + 1, "(")
                ? !token_in(token, "min max clamp int uint")
                : !asks_for_length(token) && may_disturb(outline, body, token->text, effort))
            return false;
    }
    return true;
}

bool loop_is_counted(const Outline *outline, const Token *keyword, CountedLoop *loop,
                     size_t *effort) {
    Span test = token_is(keyword, "for") ? loop_test(keyword) : (Span){0};
    if (!test.first) return false;
    const Token *type = keyword + 2, *step = test.end + 1, *after = token_skip(keyword + 1);
    const char *name = type[1].text;
    if (!token_in(type, "int uint") || !token_is(type + 2, "=") || !token_is(test.first, name) ||
        !token_in(test.first + 1, "< <=") || step + 3 != after ||
        !((token_is(step, name) && token_is(step + 1, "++")) ||
          (token_is(step, "++") && token_is(step + 1, name))))
        return false;
    *loop = (CountedLoop){.type = type,
                          .counter = type + 1,
                          .sign = test.first + 1,
                          .from = {type + 3, test.first - 1},
                          .to = {test.first + 2, test.end},
                          .body = {after, syntax_statement_end(after, effort)}};
    return loop->body.end && is_steady(outline, loop->from, (Span){after, after}, name, effort) &&
           is_steady(outline, loop->to, loop->body, name, effort) &&
           !may_disturb(outline, loop->body, name, effort);
}
