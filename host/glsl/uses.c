// Works out what each name in a shader does, through the functions and macros that it names.
#include "glsl/outline.h"

bool outline_is_macro(const Outline *outline, const Token *token) {
    const Symbol *symbol = token->kind == TOKEN_WORD ? outline_symbol(outline, token->text) : NULL;
    return symbol && symbol->traits & TRAIT_MACRO;
}

static unsigned own_uses(const Token *token) {
    if (token_is(token, "motes_random") ||
        (token_is(token, "sim") && token_is(token + 1, ".") && token_is(token + 2, "id")))
        return USES_ID;
    return token_is(token, "for_each_neighbour") ? USES_NEIGHBOURS
           : token_is(token, "motes_load")       ? USES_LOAD
           : token_is(token, "motes_store")      ? USES_STORE
           : token_is(token, "barrier")          ? USES_BARRIER
                                                 : 0;
}

// What the token may call or expand to. `depth` counts the brackets round a macro's arguments,
// where a function's bare name may become a call.
static const Symbol *callee(const Outline *outline, const Token *token, int *depth) {
    if (token_is(token, "(") && (*depth || outline_is_macro(outline, token - 1))) ++*depth;
    if (token_is(token, ")") && *depth) --*depth;
    if (token->kind != TOKEN_WORD || token_is(token - 1, ".")) return NULL;
    const Symbol *symbol = outline_symbol(outline, token->text);
    bool called = token_is(token + 1, "(") || token->in_directive || *depth;
    return symbol && (called || symbol->traits & TRAIT_MACRO) ? symbol : NULL;
}

unsigned outline_uses(const Outline *outline, Span span) {
    unsigned uses = 0;
    int depth = 0;
    for (const Token *token = span.first; token < span.end; token++) {
        const Symbol *symbol = callee(outline, token, &depth);
        uses |= own_uses(token) | (symbol ? symbol->uses : 0);
    }
    return uses;
}

static unsigned own_traits(const Outline *outline, const Symbol *symbol) {
    const Token *token = symbol->body.first;
    if (symbol->kind == SYMBOL_MACRO)
        return symbol->body.end == token + 1 && token->kind == TOKEN_NUMBER
                   ? TRAIT_MACRO
                   : TRAIT_MACRO | TRAIT_OPAQUE;
    if (symbol->kind != SYMBOL_FUNCTION) return 0;
    for (; token < symbol->body.end && !token_is(token, "{"); token++)
        if (token_in(token, "out inout") || outline_is_macro(outline, token)) return TRAIT_WRITES;
    return 0;
}

static size_t index_of_name(const Outline *outline, const Symbol *symbol) {
    return (size_t)(outline_symbol(outline, symbol->name->text) - outline->symbols.items);
}

// Passes uses up from each name to its callers, until nothing changes.
static void spread(Outline *outline) {
    typedef struct {
        size_t caller, next; // `next` counts from 1, as `first_call` does.
    } Call;
    Symbol *symbols = outline->symbols.items;
    size_t *first_call = memory_new(outline->symbols.count * sizeof(size_t));
    ARRAY(Call) calls = {0};
    ARRAY(size_t) changed = {0};
    array_each (symbol, &outline->symbols) {
        if (symbol->kind > SYMBOL_MACRO) continue;
        size_t caller = index_of_name(outline, symbol);
        int depth = 0;
        for (const Token *token = symbol->body.first; token < symbol->body.end; token++) {
            if (own_uses(token) & ~symbols[caller].uses) array_push(&changed, caller);
            symbols[caller].uses |= own_uses(token);
            const Symbol *called = callee(outline, token, &depth);
            if (!called) continue;
            array_push(&calls, (Call){caller, first_call[called - symbols]});
            first_call[called - symbols] = calls.count;
        }
    }
    while (changed.count && calls.count) {
        size_t called = changed.items[--changed.count];
        for (size_t at = first_call[called]; at; at = calls.items[at - 1].next) {
            size_t caller = calls.items[at - 1].caller;
            if (symbols[called].uses & ~symbols[caller].uses) array_push(&changed, caller);
            symbols[caller].uses |= symbols[called].uses;
        }
    }
    array_free(&changed);
    array_free(&calls);
    free(first_call);
}

// Between functions, a macro may define one under a name that cannot be seen from here.
static bool read_outer_macros(Outline *outline, Error *error) {
    const Token *token = outline->source->tokens.items;
    for (; token && token->kind != TOKEN_END; token++) {
        if (token->in_directive) continue;
        if (outline_is_macro(outline, token)) {
            outline->hidden_uses |= outline_symbol(outline, token->text)->uses;
            if (token_is(token + 1, "(") && token_in(token + 2, OUTLINE_ENTRIES))
                return outline_refuse_macro(outline, token + 2, error);
        }
        if (!token_is(token, "{")) continue;
        if (!(token = token_after_group(token))) break;
        token--;
    }
    return true;
}

// Globals get their values before an invocation knows which particle it has.
static bool check_globals(const Outline *outline, Error *error) {
    array_each (symbol, &outline->symbols)
        if (symbol->kind > SYMBOL_MACRO && outline_uses(outline, symbol->body))
            return source_fail(
                outline->source, symbol->name, error,
                "the global '%s' is set before there is a particle, so it cannot use "
                "sim.id, random numbers or other particles; set it in a function",
                symbol->name->text);
    return true;
}

bool uses_find(Outline *outline, Error *error) {
    // Macros first, since one may hide a parameter's `inout`.
    for (int round = 0; round < 2; round++)
        array_each (symbol, &outline->symbols)
            if ((symbol->kind == SYMBOL_MACRO) == !round)
                outline->symbols.items[index_of_name(outline, symbol)].traits |=
                    own_traits(outline, symbol);
    spread(outline);
    array_each (symbol, &outline->symbols)
        symbol->uses = outline->symbols.items[index_of_name(outline, symbol)].uses;
    return read_outer_macros(outline, error) && check_globals(outline, error);
}
