#include "glsl/unroll.h"

#include "glsl/arithmetic.h"
#include "glsl/calls.h"
#include "glsl/loops.h"

#include <string.h>

// Drivers unroll the shorter loops, over vectors and matrices, by themselves.
enum { FEWEST_ROUNDS = 5, MOST_ROUNDS = 64 };
// These bound the driver's work for a loop, and the search's own for a shader.
enum { MOST_TOKENS_IN_LOOP = 8192, MOST_EFFORT = 1 << 21, MOST_CELL_WORDS = 8 };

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

// A count that is made of numbers, and of constants that nothing earlier in the function hides.
static bool read_count(Search *search, const Symbol *function, Span span, int64_t *count) {
    Span before = {function->body.first, span.first};
    for (const Token *token = span.first; token < span.end; token++)
        if (token->kind == TOKEN_WORD &&
            find_declarations(search, before, token->text, &(const Token *){NULL}))
            return false;
    return arithmetic_read_count(search->outline, span, count);
}

// Of `a.length()` or `c.a.length()`, where the function itself declares `a` or `c`, and only once.
static bool read_length(Search *search, const Symbol *function, Span bound, int64_t *length) {
    const Outline *outline = search->outline;
    const Token *name = bound.first, *declared = NULL;
    bool is_member = bound.end - name == 7 && token_is(name + 1, ".");
    if ((!is_member && bound.end - name != 5) || !token_is(bound.end - 3, "length") ||
        !token_is(bound.end - 4, ".") || outline_symbol(outline, name->text) ||
        find_declarations(search, (Span){function->body.first, name}, name->text, &declared) != 1)
        return false;
    if (!is_member)
        return token_is(declared + 1, "[") && declared[-1].kind == TOKEN_WORD &&
               read_count(search, function, (Span){declared + 2, token_skip(declared + 1) - 1},
                          length);
    // The type of a parameter cannot be a struct of the function's own.
    const Symbol *type = outline_symbol(outline, declared[-1].text);
    return declared < token_skip(function->body.first) && type && type->kind == SYMBOL_STRUCT &&
           find_declarations(search, type->body, name[2].text, &declared) == 1 &&
           token_is(declared + 1, "[") && arithmetic_array_length(outline, declared + 1, length);
}

static bool read_bound(Search *search, const Symbol *function, Span bound, int64_t *value) {
    if (read_length(search, function, bound, value)) return true;
    bool is_negative = bound.end - bound.first == 2 && token_is(bound.first, "-");
    if (!read_count(search, function, (Span){bound.first + is_negative, bound.end}, value))
        return false;
    if (is_negative) *value = -*value;
    return true;
}

static bool reads_a_cell(const Outline *outline, const Token *name) {
    array_each (table, &outline->tables) {
        const char *prefix = table->name->text;
        if (string_starts(name->text, prefix) && string_is(name->text + strlen(prefix), "_cell"))
            return table->axes == 1 && table->layout.words <= MOST_CELL_WORDS;
    }
    return false;
}

// Constants and uniforms are quick to read at any index. A table's cell at a constant one needs no
// test of its bounds.
static bool indexes_a_variable(const Outline *outline, const CountedLoop *loop) {
    const Token *index_end = loop->body.first;
    for (const Token *token = loop->body.first; token < loop->body.end; token++) {
        if (token < index_end && token_is(token, loop->counter->text)) return true;
        if (token_is(token, "(") && reads_a_cell(outline, token - 1))
            index_end = MAX(index_end, token_skip(token));
        if (!token_is(token, "[")) continue;
        const Symbol *array =
            token_is(token - 2, ".") ? NULL : outline_symbol(outline, token[-1].text);
        if (!array || array->kind == SYMBOL_VARIABLE) index_end = MAX(index_end, token_skip(token));
    }
    return false;
}

// Takes the code's tokens from `*room`, with those of each function wherever it is called, as the
// driver inlines them. False if they do not fit, or if one of those functions has a loop.
static bool fits(Search *search, Span code, bool is_called, int64_t *room) {
    *room -= code.end - code.first;
    for (const Token *token = code.first; *room >= 0 && token < code.end; token++) {
        search->effort++;
        if (is_called && token_in(token, "for while do")) return false;
        if (!token_is(token + 1, "(")) continue;
        for (const Symbol *callee = outline_symbol(search->outline, token->text); callee;
             callee = outline_next_symbol(search->outline, callee))
            if (callee->kind == SYMBOL_FUNCTION && !fits(search, callee->body, true, room))
                return false;
    }
    return *room >= 0;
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
    int64_t room = MOST_TOKENS_IN_LOOP / (copies * rounds);
    if (!fits(search, loop->body, false, &room)) return 0;
    // Any other host function stands for far more code than it shows.
    Uses uses = outline_uses(search->outline, loop->body).possible;
    return outline_only_reads(search->outline, uses) ? rounds : 0;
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
