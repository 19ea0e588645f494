#include "parts/grids/light_passes.h"

#include "glsl/arithmetic.h"
#include "glsl/loops.h"

enum { MOST_WORDS = 4, MOST_TOKENS = 1500 };

static bool read_bound(const Outline *outline, Span bound, double *value) {
    return !arithmetic_read_real(outline, &bound, -1, value) && bound.first == bound.end;
}

static bool belongs_to_invocation(const Outline *outline, const Token *word) {
    const Symbol *symbol = outline_symbol(outline, word->text);
    return (symbol && symbol->kind == SYMBOL_VARIABLE) || string_starts(word->text, "gl_") ||
           token_is(word, "motes_print");
}

// Takes from `*room` a token for each that the code runs through. False if they do not fit.
static bool fits(const Outline *outline, Span code, double rounds, double *room) {
    for (const Token *token = code.first; token < code.end; token++) {
        *room -= rounds;
        if (*room < 0 || token_is(token, "while") || belongs_to_invocation(outline, token))
            return false;
        if (token_is(token, "for")) {
            CountedLoop loop;
            double from = 0, to = 0;
            if (!loop_is_counted(outline, token, &loop, &(size_t){0}) ||
                !read_bound(outline, loop.from, &from) || !read_bound(outline, loop.to, &to) ||
                !fits(outline, loop.body, rounds * MAX(to - from + 1, 1), room))
                return false;
            token = loop.body.end - 1;
        } else if (token_is(token + 1, "(")) {
            for (const Symbol *callee = outline_symbol(outline, token->text); callee;
                 callee = outline_next_symbol(outline, callee))
                if (callee->kind == SYMBOL_FUNCTION && !fits(outline, callee->body, rounds, room))
                    return false;
        }
    }
    return true;
}

bool pass_is_light(const Outline *outline, const Pass *pass) {
    if (!pass->table || !pass->table->axes || pass->table->layout.words > MOST_WORDS) return false;
    return outline_only_reads(outline, pass->uses) &&
           fits(outline, pass->function->body, 1, &(double){MOST_TOKENS});
}
