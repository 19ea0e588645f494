#include "glsl/unroll.h"

#include "glsl/arithmetic.h"
#include "glsl/calls.h"
#include "glsl/loops.h"

#include <string.h>

// Drivers unroll the shorter loops, over vectors and matrices, by themselves.
enum { FEWEST_ROUNDS = 5, MOST_ROUNDS = 64 };
// These bound the driver's work for a loop, and the search's own for a shader.
enum { MOST_TOKENS_IN_LOOP = 8192, MOST_EFFORT = 1 << 21 };

typedef struct {
    const Outline *outline;
    Edit *edits;
    size_t effort; // Tokens read so far.
} Search;

// Counts the places that may declare the name, and gives the last. In doubt, a place does.
static int find_declarations(Search *search, Span span, const char *name, const Token **last) {
    int count = 0;
    search->effort += (size_t)(span.end - span.first);
    for (const Token *token = span.first + 1; token < span.end; token++) {
        if (!token_is(token, name) || !token_in(token + 1, "= ; , [ )")) continue;
        bool follows_type = token[-1].kind == TOKEN_WORD && !token_in(token - 1, "return else");
        bool is_in_list = token_is(token - 1, ",") && !token_is(token + 1, ")");
        if (!follows_type && !is_in_list && !token_is(token - 1, "]")) continue;
        *last = token;
        count++;
    }
    return count;
}

// Of `a.length()` or `c.a.length()`, if the whole shader has only one thing of that name.
static bool read_length(Search *search, Span bound, int64_t *length) {
    const Token *name = bound.end - 5, *declaration = NULL;
    if (name < bound.first || !token_is(name + 2, "length")) return false;
    for (const Token *dot = name + 1; dot > bound.first; dot -= 2)
        if (!token_is(dot, ".")) return false;
    Span all = tokens_span(&search->outline->source->tokens);
    return (name - bound.first) % 2 == 0 &&
           find_declarations(search, all, name->text, &declaration) == 1 &&
           token_is(declaration + 1, "[") &&
           arithmetic_array_length(search->outline, declaration + 1, length);
}

// A bound that is made of numbers, and of constants that nothing in the function hides.
static bool read_bound(Search *search, const Symbol *function, Span bound, int64_t *value) {
    if (read_length(search, bound, value)) return true;
    if (!arithmetic_read_whole(search->outline, bound, value)) return false;
    Span before = {function->body.first, bound.first};
    for (const Token *token = bound.first; token < bound.end; token++)
        if (token->kind == TOKEN_WORD &&
            find_declarations(search, before, token->text, &(const Token *){NULL}))
            return false;
    return *value >= -MOST_TOKENS_IN_LOOP && *value <= MOST_TOKENS_IN_LOOP;
}

// Constants and uniforms are quick to read at any index.
static bool indexes_a_variable(const Outline *outline, const CountedLoop *loop) {
    const Token *index_end = loop->body.first;
    for (const Token *token = loop->body.first; token < loop->body.end; token++) {
        if (token < index_end && token_is(token, loop->counter->text)) return true;
        if (!token_is(token, "[")) continue;
        const Symbol *array =
            token_is(token - 2, ".") ? NULL : outline_symbol(outline, token[-1].text);
        if (!array || array->kind == SYMBOL_VARIABLE) index_end = MAX(index_end, token_skip(token));
    }
    return false;
}

// Whether the body stands for far more code than its tokens: a call of a function with loops, a
// walk, or a host function that does more than read.
static bool hides_work(Search *search, Span body) {
    const Outline *outline = search->outline;
    Uses uses = outline_uses(outline, body).possible;
    for (Use use = 0; use < outline->host_functions.count; use++)
        if (uses_have(uses, use) && !(outline->host_functions.items[use].places & IN_DRAWING))
            return true;
    for (const Token *token = body.first; token < body.end; token++) {
        const Symbol *callee =
            token_is(token + 1, "(") ? outline_symbol(outline, token->text) : NULL;
        for (; callee; callee = outline_next_symbol(outline, callee)) {
            search->effort += outline->source->tokens.count;
            if (search->effort > MOST_EFFORT || outline_reaches(outline, callee, "for while do"))
                return true;
        }
    }
    return false;
}

// The loop's number of rounds, or 0 if it is to stay a loop. The loops round it make `copies` of
// it.
static int64_t rounds_to_write(Search *search, const Symbol *function, const CountedLoop *loop,
                               int64_t copies, int64_t *first) {
    int64_t last = 0;
    if (!indexes_a_variable(search->outline, loop) ||
        !read_bound(search, function, loop->from, first) ||
        !read_bound(search, function, loop->to, &last))
        return 0;
    // Beside a uint, a negative number would be a large one.
    bool is_signed = token_is(loop->type, "int") && loop->to.end - loop->to.first == 1 &&
                     loop->to.first->text[strspn(loop->to.first->text, "0123456789")] == '\0';
    int64_t rounds = last - *first + token_is(loop->sign, "<=");
    if ((*first < 0 && !is_signed) || rounds < FEWEST_ROUNDS || rounds > MOST_ROUNDS) return 0;
    if (copies * rounds * (loop->body.end - loop->body.first) > MOST_TOKENS_IN_LOOP) return 0;
    return hides_work(search, loop->body) ? 0 : rounds;
}

static void unroll_within(Search *search, const Symbol *function, Span span, int64_t copies) {
    const Outline *outline = search->outline;
    for (const Token *token = span.first; token < span.end && search->effort < MOST_EFFORT;
         token++) {
        CountedLoop loop;
        int64_t first = 0, rounds = 0;
        if (loop_is_counted(outline, token, &loop, &search->effort))
            rounds = rounds_to_write(search, function, &loop, copies, &first);
        if (!rounds) continue;
        Unrolled unrolled = {loop.counter, loop.body, first, first + rounds};
        search->edits[token - outline->source->tokens.items].unrolled =
            memory_copy(&unrolled, sizeof unrolled);
        unroll_within(search, function, loop.body, copies * rounds);
        token = loop.body.end - 1;
    }
}

void unroll_loops(const Outline *outline, Edit *edits) {
    Search search = {outline, edits};
    array_each (symbol, &outline->symbols)
        if (symbol->kind == SYMBOL_FUNCTION) unroll_within(&search, symbol, symbol->body, 1);
}
