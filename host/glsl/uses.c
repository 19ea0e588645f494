// Works out which of the host's services each function uses, through all the functions it calls.
#include "glsl/scanner.h"

static const struct {
    const char *name, *member; // With a member, it is written `name.member`.
    unsigned bit;
    const char *rule; // Said to an entry point that may not use it.
} host_functions[] = {
    {"for_each_neighbour", NULL, USES_OWN_NEIGHBOURS,
     "for_each_neighbour is only for passes over particles, draw and their helpers; a pass over "
     "cells has for_each_near"},
    {"for_each_near", NULL, USES_NEIGHBOURS,
     "for_each_near is only for passes, draw and their helpers"},
    {"motes_load", NULL, USES_LOAD, "motes_load has no particles to read yet"},
    {"motes_far", NULL, USES_FAR, "motes_far is only for passes over particles, and their helpers"},
    {"motes_emit", NULL, USES_EMIT, "motes_emit is only for passes and their helpers"},
    {"motes_die", NULL, USES_DIE, "motes_die is only for passes over particles, and their helpers"},
    {"motes_child", NULL, USES_CHILD, "motes_child is only for passes and their helpers"},
    {"motes_store", NULL, USES_STORE, "motes_store is only for a behaviour's own main"},
    {"barrier", NULL, USES_BARRIER, "barrier is only for a behaviour's own main"},
    {"motes_dot", NULL, USES_SHAPES, "shapes are only for `void draw(Particle p)` and its helpers"},
    {"motes_line", NULL, USES_SHAPES, NULL},
    {"motes_triangle", NULL, USES_SHAPES, NULL},
    {"motes_picture", NULL, USES_PICTURE,
     "motes_picture and motes_depth are only for post passes: see #pragma motes post"},
    {"motes_depth", NULL, USES_PICTURE, NULL},
    {"motes_previous", NULL, USES_PREVIOUS,
     "motes_previous is only for post passes: see #pragma motes post"},
    {"dFdx", NULL, USES_DERIVATIVE, "dFdx, dFdy and fwidth are only for fragment shaders"},
    {"dFdy", NULL, USES_DERIVATIVE, NULL},
    {"fwidth", NULL, USES_DERIVATIVE, NULL},
    {"motes_random", NULL, USES_ID, NULL},
    {"sim", "id", USES_ID, NULL},
};

const char *uses_rule(unsigned uses) {
    for (size_t i = 0; i < COUNT_OF(host_functions); i++)
        if (uses & host_functions[i].bit) return host_functions[i].rule;
    return uses & USES_ADD_GRIDS ? "a grid cannot be added to: adds are only for passes"
                                 : "there are no cells to read yet";
}

static unsigned own_uses(const Outline *outline, const Token *token) {
    for (size_t i = 0; token->kind == TOKEN_WORD && i < COUNT_OF(host_functions); i++) {
        const char *member = host_functions[i].member;
        unsigned bit = host_functions[i].bit;
        if (!token_is(token, host_functions[i].name)) continue;
        if (!token_is(token + 1, member ? "." : "(")) continue;
        if (member && !token_is(token + 2, member)) continue;
        // A shader may have functions of its own with these names.
        if (bit & (USES_DERIVATIVE | USES_NEIGHBOURS) && outline_symbol(outline, token->text))
            return 0;
        return bit == USES_OWN_NEIGHBOURS ? bit | USES_NEIGHBOURS : bit;
    }
    return grid_specs_uses(outline, token);
}

// Whether that added anything.
static bool add(CallUses *uses, CallUses more) {
    bool grows = more.possible & ~uses->possible || more.certain & ~uses->certain;
    *uses = (CallUses){uses->possible | more.possible, uses->certain | more.certain};
    return grows;
}

CallUses outline_uses(const Outline *outline, Span span) {
    CallUses uses = {0};
    for (const Token *token = span.first; token < span.end; token++) {
        const Symbol *callee = token_is(token - 1, ".") ? NULL : outline_callee(outline, token);
        unsigned own = own_uses(outline, token);
        add(&uses, callee ? callee->uses : (CallUses){own, own});
    }
    return uses;
}

bool outline_reaches(const Outline *outline, const Symbol *function, const char *words) {
    bool *seen = memory_new(outline->symbols.count + 1), found = false;
    ARRAY(const Symbol *) waiting = {0};
    if (function) array_push(&waiting, function);
    while (waiting.count && !found) {
        Span body = waiting.items[--waiting.count]->body;
        for (const Token *token = body.first; token < body.end; token++) {
            if (token->kind != TOKEN_WORD) continue;
            found |= token_in(token, words);
            for (const Symbol *named = outline_symbol(outline, token->text);
                 named && !seen[named - outline->symbols.items];
                 named = outline_next_symbol(outline, named)) {
                seen[named - outline->symbols.items] = true;
                array_push(&waiting, named);
            }
        }
    }
    array_free(&waiting);
    free(seen);
    return found;
}

bool outline_has_variables(const Outline *outline) {
    array_each (symbol, &outline->symbols)
        if (symbol->kind == SYMBOL_VARIABLE) return true;
    return false;
}

// A call, as a link in the list of all the calls of one set of overloads.
typedef struct {
    Symbol *caller; // The first of its own set.
    bool is_certain;
    size_t next; // From 1, or 0 at the end of the list.
} Call;

// Overloads with one number of parameters are not told apart, since that would need the type of
// every argument. So where an entry point has such a twin, what it uses is not certain of a caller.
static bool is_entry_with_twin(const Outline *outline, const Symbol *function, const Symbol *set) {
    const Symbol *second = outline_next_symbol(outline, set);
    return second && second->parameters == set->parameters && entries_include(outline, function);
}

// Passes uses up from each function to its callers, until nothing changes.
static void spread(Outline *outline) {
    Symbol *symbols = outline->symbols.items;
    size_t *first_call = memory_new(outline->symbols.count * sizeof(size_t));
    ARRAY(Call) calls = {0};
    ARRAY(Symbol *) changed = {0};
    array_each (symbol, &outline->symbols) {
        if (symbol->kind != SYMBOL_FUNCTION) continue;
        const Symbol *found = outline_callee(outline, symbol->name);
        Symbol *set = found ? symbols + (found - symbols) : symbol;
        bool is_certain = !is_entry_with_twin(outline, symbol, set);
        for (const Token *token = symbol->body.first; token < symbol->body.end; token++) {
            unsigned own = own_uses(outline, token);
            if (add(&set->uses, (CallUses){own, is_certain ? own : 0})) array_push(&changed, set);
            const Symbol *callee = token_is(token - 1, ".") ? NULL : outline_callee(outline, token);
            if (!callee) continue;
            array_push(&calls, (Call){set, is_certain, first_call[callee - symbols]});
            first_call[callee - symbols] = calls.count;
        }
    }
    while (changed.count && calls.count) {
        const Symbol *callee = changed.items[--changed.count];
        for (size_t at = first_call[callee - symbols]; at; at = calls.items[at - 1].next) {
            Call call = calls.items[at - 1];
            CallUses more = {callee->uses.possible, call.is_certain ? callee->uses.certain : 0};
            if (add(&call.caller->uses, more)) array_push(&changed, call.caller);
        }
    }
    array_free(&changed);
    array_free(&calls);
    free(first_call);
}

static void note_writers(Outline *outline) {
    Symbol *first = outline->symbols.items;
    array_each (symbol, &outline->symbols) {
        if (!token_is(symbol->name, first->name->text)) first = symbol;
        if (symbol->kind != SYMBOL_FUNCTION) continue;
        const Token *open = symbol->body.first, *close = open + open->group;
        first->writes_arguments |= syntax_find(open + 1, close, "out inout") < close;
    }
}

static bool check_pragmas(const Outline *outline, Error *error) {
    const struct {
        const Token *given;
        const char *functions, *pragma;
    } needs[] = {
        {outline->far.pragma, "motes_far", "far mass=M"},
        {outline->births.pragma, "motes_emit motes_die motes_child motes_alive motes_serial",
         "births"},
    };
    array_each (token, &outline->source->tokens) {
        if (!outline->neighbours && outline_is_walk(outline, token))
            return outline_fail(outline, token, error,
                                "%s needs `#pragma motes neighbours radius=R`", token->text);
        for (size_t i = 0; token->kind == TOKEN_WORD && i < COUNT_OF(needs); i++)
            if (!needs[i].given && token_is(token + 1, "(") && token_in(token, needs[i].functions))
                return outline_fail(outline, token, error, "%s needs `#pragma motes %s`",
                                    token->text, needs[i].pragma);
    }
    return true;
}

bool uses_find(Outline *outline, Error *error) {
    note_writers(outline);
    spread(outline);
    if (!check_pragmas(outline, error)) return false;
    array_each (token, &outline->source->tokens)
        outline->has_jumps |= token_is(token, "motes_jump");
    array_each (symbol, &outline->symbols)
        if (symbol->kind != SYMBOL_FUNCTION && symbol->kind != SYMBOL_STRUCT &&
            outline_uses(outline, symbol->body).certain)
            return outline_fail(
                outline, symbol->name, error,
                "the global '%s' is set before there is a particle, so it cannot use "
                "sim.id, random numbers, grids or other particles; set it in a function",
                symbol->name->text);
    return true;
}
