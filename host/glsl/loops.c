// Charges each loop to the budget. `for (A; B; C) D` becomes
//     if (motes_enter(site)) {} else for (A; (B) && motes_tick(site); C) D
// or, when its number of rounds is known on entry,
//     if (!motes_charge(site, starts, endless, rounds)) {} else for (A; B; C) D
#include "glsl/rewrite.h"

enum { DEEPEST = 200, LONGEST_BOUND = 24 };

static bool is_last(const Token *token, bool in_directive) {
    return token->kind == TOKEN_END || (in_directive && token->kind == TOKEN_DIRECTIVE_END);
}

static const Token *skip_directives(Rewrite *rewrite, const Token *token, bool in_directive) {
    for (; token && !in_directive && token->in_directive; token++) rewrite->effort++;
    return token;
}

static const Token *statement_end(Rewrite *rewrite, const Token *token, bool in_directive,
                                  int depth) {
    if (!token || depth > DEEPEST || rewrite_is_spent(rewrite)) return NULL;
    token = skip_directives(rewrite, token, in_directive);
    if (token_is(token, "do")) {
        const Token *tail = statement_end(rewrite, token + 1, in_directive, depth + 1);
        return statement_end(rewrite, tail, in_directive, depth + 1);
    }
    if (token_in(token, "if for while switch for_each_neighbour") && token_is(token + 1, "(")) {
        const Token *body = rewrite_after_group(rewrite, token + 1);
        const Token *end = statement_end(rewrite, body, in_directive, depth + 1);
        const Token *next = skip_directives(rewrite, end, in_directive);
        return next && token_is(token, "if") && token_is(next, "else")
                   ? statement_end(rewrite, next + 1, in_directive, depth + 1)
                   : end;
    }
    // A macro may stand for the head of a statement or for a whole one, so `;` is not the only end.
    for (const Token *first = token; !is_last(token, in_directive); token++) {
        rewrite->effort++;
        if (token->in_directive != in_directive) continue;
        if (token_is(token, ";")) return token + 1;
        if (token_is(token, "}") || (token > first && token_is(token, "while"))) return token;
        if (!token_is(token, "{")) continue;
        const Token *after = rewrite_after_group(rewrite, token);
        if (!after || !token_is(token - 1, "=")) return after;
        token = after - 1;
    }
    return NULL;
}

const Token *loops_statement_end(Rewrite *rewrite, const Token *first) {
    return statement_end(rewrite, first, first[-1].in_directive, 0);
}

// Whether the body might leave early or write the variable `name`. In doubt, it might.
static bool may_disturb(Rewrite *rewrite, Span body, const char *name) {
    int depth = 0; // Of brackets, within a call that can write its arguments.
    bool writes = false;
    for (const Token *token = body.first; token < body.end; token++) {
        rewrite->effort++;
        if (token_is(token, "(") && (depth || writes)) depth++;
        if (token_is(token, ")") && depth) depth--;
        writes = false;
        if (token->kind != TOKEN_WORD || token_is(token - 1, ".")) continue;
        const Symbol *symbol = outline_symbol(rewrite->outline, token->text);
        unsigned traits = symbol ? symbol->traits : 0;
        if (traits & TRAIT_OPAQUE || token_in(token, "break return")) return true;
        writes = traits & TRAIT_WRITES ||
                 token_in(token, "modf frexp uaddCarry usubBorrow umulExtended imulExtended");
        if (!token_is(token, name)) continue;
        const Token *left = token - 1, *right = token + 1;
        if (depth && token_in(left, "( ,")) return true;
        for (; token_is(left, "(") && token_is(right, ")"); right++) left--;
        if (token_in(left, "++ --") ||
            token_in(right, "++ -- = += -= *= /= %= <<= >>= &= |= ^= . ["))
            return true;
    }
    return false;
}

// Whether an expression has no effects, and keeps its value while `body` runs.
static bool is_steady(Rewrite *rewrite, Span span, Span body, const char *counter) {
    if (span.first >= span.end || span.end - span.first > LONGEST_BOUND) return false;
    int depth = 0;
    for (const Token *token = span.first; token < span.end; token++) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (token->kind == TOKEN_NUMBER || token_in(token, "( ) + - * / % .") ||
            (depth && token_is(token, ",")))
            continue;
        if (token->kind != TOKEN_WORD || token_is(token, counter)) return false;
        const Symbol *symbol = outline_symbol(rewrite->outline, token->text);
        if (symbol && symbol->traits & TRAIT_OPAQUE) return false;
        if (token_is(token - 1, ".")) continue;
        if (symbol && (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_VARIABLE ||
                       outline_next_symbol(rewrite->outline, symbol)))
            return false;
        bool is_length =
            token_is(token + 1, ".") && token_is(token + 2, "length") && token_is(token + 3, "(");
        if (token_is(token + 1, "(") ? !token_in(token, "min max clamp int uint")
                                     : !is_length && may_disturb(rewrite, body, token->text))
            return false;
    }
    return true;
}

// For `for (int i = A; i < B; i++)`, or with <=, motes_charge's last arguments. Else null.
static char *count_rounds(Rewrite *rewrite, const Token *open, Span test, Span body) {
    const Token *type = open + 1, *name = open + 2, *step = test.end + 1;
    if (open->in_directive || !token_in(type, "int uint") || !token_is(open + 3, "=") ||
        !token_is(test.first, name->text) || !token_in(test.first + 1, "< <=") ||
        step + 3 != body.first ||
        !((token_is(step, name->text) && token_is(step + 1, "++")) ||
          (token_is(step, "++") && token_is(step + 1, name->text))))
        return NULL;
    Span from = {open + 4, test.first - 1}, to = {test.first + 2, test.end};
    if (!is_steady(rewrite, from, (Span){body.first, body.first}, name->text) ||
        !is_steady(rewrite, to, body, name->text) || may_disturb(rewrite, body, name->text))
        return NULL;
    Text a = {0}, b = {0};
    tokens_spell(from.first, from.end, &a);
    tokens_spell(to.first, to.end, &b);
    const char *cast = type->text, *sign = test.first[1].text;
    const char *largest = token_is(type, "int") ? "0x7fffffff" : "0xffffffffu";
    char *rounds = string_format("%s(%s) %s (%s), %s %s (%s), uint(%s(%s)) - uint(%s(%s)) + %du",
                                 cast, a.data, sign, b.data, largest, sign, b.data, cast, b.data,
                                 cast, a.data, string_is(sign, "<="));
    text_free(&a);
    text_free(&b);
    return rounds;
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

static void append(char **slot, char *addition) {
    char *joined = string_format("%s%s", *slot ? *slot : "", addition);
    free(*slot);
    free(addition);
    *slot = joined;
}

static void tick_in_test(Rewrite *rewrite, Span test, size_t site, bool together) {
    const Outline *outline = rewrite->outline;
    if (token_is(test.first, "bool") && token_is(test.first + 2, "=") && test.first + 3 < test.end)
        test.first += 3;
    // A loop in a macro may be handed a barrier, so its end must not depend on other loops.
    bool alone = test.first->in_directive && outline->passes.items[0].uses & USES_BARRIER;
    const char *empty = test.first == test.end ? "true" : "";
    append(&rewrite_edit(rewrite, test.first - 1)->after,
           together ? string_format(" motes_agree(motes_tick(%zuu)) && (%s", site, empty)
                    : string_format(" (%s", empty));
    append(&rewrite_edit(rewrite, test.end)->before,
           together ? string_copy(")")
                    : string_format(") && motes_tick%s(%zuu)", alone ? "_alone" : "", site));
}

bool loops_guard(Rewrite *rewrite, const Token *keyword, Error *error) {
    Edit *start = rewrite_edit(rewrite, keyword);
    if (start->after) return true; // The `while` of a `do`, which is guarded already.
    bool is_do = token_is(keyword, "do"), is_for = token_is(keyword, "for");
    const Token *head = is_do ? skip_directives(rewrite, loops_statement_end(rewrite, keyword + 1),
                                                keyword->in_directive)
                              : keyword;
    bool has_head = head && (!is_do || token_is(head, "while")) && token_is(head + 1, "(");
    const Token *after = has_head ? rewrite_after_group(rewrite, head + 1) : NULL;
    Span test = after ? find_test(head, after - 1) : (Span){0};
    if (!test.first)
        return rewrite_is_spent(rewrite) ||
               source_fail(rewrite->outline->source, keyword, error,
                           "write this loop as `%s`, with none of those marks in a macro or an #if",
                           is_do    ? "do { } while (test)"
                           : is_for ? "for (start; test; next)"
                                    : "while (test)");

    Span body =
        is_do ? (Span){keyword + 1, head} : (Span){after, loops_statement_end(rewrite, after)};
    Span whole = {keyword + 1, is_do ? after : body.end};
    bool together = whole.end && outline_uses(rewrite->outline, whole) & USES_BARRIER;
    size_t site = rewrite_add_site(rewrite, keyword, NULL);
    char *rounds = is_for && body.end ? count_rounds(rewrite, keyword + 1, test, body) : NULL;
    if (rounds) {
        append(&start->before, string_format("if (!%s(motes_charge(%zuu, %s))) {} else ",
                                             together ? "motes_agree" : "", site, rounds));
        free(rounds);
        return true;
    }
    append(&start->before, string_format("if (motes_enter(%zuu)) {} else ", site));
    string_replace(&rewrite_edit(rewrite, head)->after, "");
    tick_in_test(rewrite, test, site, together);
    return true;
}
