#include "glsl/calls.h"

#include "glsl/feature.h"
#include "glsl/syntax.h"

static const HostFunction core_functions[] = {
    [USE_OWN_NEIGHBOURS] = {"for_each_neighbour", IN_PARTICLE_PASS | IN_MAIN,
                            "for_each_neighbour is only for passes over particles, draw and their "
                            "helpers; a pass over "
                            "cells has for_each_near"},
    [USE_NEIGHBOURS] = {"for_each_near", IN_PASSES,
                        "for_each_near is only for passes, draw and their helpers"},
    [USE_LOAD] = {"motes_load", IN_PASSES | IN_DRAWING, "motes_load has no particles to read yet"},
    [USE_STORE] = {"motes_store", IN_MAIN, "motes_store is only for a behaviour's own main"},
    [USE_BARRIER] = {"barrier", IN_MAIN, "barrier is only for a behaviour's own main"},
    [USE_DERIVATIVE] = {"dFdx dFdy fwidth", 0,
                        "dFdx, dFdy and fwidth are only for fragment shaders"},
    [USE_ID] = {"motes_random", IN_FUNCTIONS}, // And sim.id.
};

void calls_add_core_uses(Outline *outline) {
    for (size_t i = 0; i < COUNT_OF(core_functions); i++)
        outline_add_use(outline, core_functions[i]);
}

// What one token uses by itself.
static Uses own_uses(const Outline *outline, const Token *token) {
    Uses uses = {0};
    if (token->kind != TOKEN_WORD) return uses;
    if (token_is(token, "sim") && token_is(token + 1, ".") && token_is(token + 2, "id"))
        uses_add(&uses, USE_ID);
    for (Use use = 0; token_is(token + 1, "(") && use < outline->host_functions.count; use++) {
        const HostFunction *row = &outline->host_functions.items[use];
        if (!row->names || row->places == ANYWHERE || !token_in(token, row->names)) continue;
        // A shader may have functions of its own with these names.
        if ((use == USE_DERIVATIVE || use == USE_NEIGHBOURS) &&
            outline_symbol(outline, token->text))
            continue;
        uses_add(&uses, use);
        if (use == USE_OWN_NEIGHBOURS) uses_add(&uses, USE_NEIGHBOURS);
    }
    array_each (active, &outline->features)
        if (active->feature->find_uses)
            uses_add_all(&uses, active->feature->find_uses(outline, token));
    return uses;
}

// Returns whether that added anything.
static bool add(CallUses *uses, CallUses more) {
    bool more_possible = uses_add_all(&uses->possible, more.possible);
    bool more_certain = uses_add_all(&uses->certain, more.certain);
    return more_possible || more_certain;
}

static const Symbol *callee_at(const Outline *outline, const Token *token) {
    return token_is(token - 1, ".") ? NULL : outline_callee(outline, token);
}

CallUses outline_uses(const Outline *outline, Span span) {
    CallUses uses = {0};
    for (const Token *token = span.first; token < span.end; token++) {
        const Symbol *callee = callee_at(outline, token);
        Uses own = own_uses(outline, token);
        add(&uses, callee ? callee->uses : (CallUses){own, own});
    }
    return uses;
}

Symbols calls_reached(const Outline *outline, const Symbol *function) {
    bool *seen = memory_new(outline->symbols.count);
    Symbols reached = {0};
    array_push(&reached, function);
    for (size_t i = 0; i < reached.count; i++) {
        Span body = reached.items[i]->body;
        for (const Token *token = body.first; token < body.end; token++) {
            if (token->kind != TOKEN_WORD) continue;
            for (const Symbol *named = outline_symbol(outline, token->text);
                 named && !seen[named - outline->symbols.items];
                 named = outline_next_symbol(outline, named)) {
                seen[named - outline->symbols.items] = true;
                if (named->kind != SYMBOL_STRUCT) array_push(&reached, named);
            }
        }
    }
    free(seen);
    return reached;
}

bool outline_reaches(const Outline *outline, const Symbol *function, const char *words) {
    if (!function) return false;
    Symbols reached = calls_reached(outline, function);
    bool found = false;
    array_each (symbol, &reached)
        for (const Token *token = (*symbol)->body.first; token < (*symbol)->body.end; token++)
            if (token->kind == TOKEN_WORD && token_in(token, words)) found = true;
    array_free(&reached);
    return found;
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
    return second && second->parameters == set->parameters && function->is_entry;
}

// Passes uses up from each function to its callers, until nothing changes. To ask calls_reached
// about every function would take quadratic time.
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
            Uses own = own_uses(outline, token);
            if (add(&set->uses, (CallUses){own, is_certain ? own : (Uses){0}}))
                array_push(&changed, set);
            const Symbol *callee = callee_at(outline, token);
            if (!callee) continue;
            array_push(&calls, (Call){set, is_certain, first_call[callee - symbols]});
            first_call[callee - symbols] = calls.count;
        }
    }
    while (changed.count && calls.count) {
        const Symbol *callee = changed.items[--changed.count];
        for (size_t at = first_call[callee - symbols]; at; at = calls.items[at - 1].next) {
            Call call = calls.items[at - 1];
            CallUses more = {callee->uses.possible,
                             call.is_certain ? callee->uses.certain : (Uses){0}};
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
        if (syntax_find(open + 1, close, "out inout") < close) first->writes_arguments = true;
    }
}

bool calls_trace(Outline *outline, Error *error) {
    note_writers(outline);
    spread(outline);
    array_each (symbol, &outline->symbols)
        if (symbol->kind != SYMBOL_FUNCTION && symbol->kind != SYMBOL_STRUCT &&
            uses_any(outline_uses(outline, symbol->body).certain))
            return outline_fail(
                outline, symbol->name, error,
                "the global '%s' is set before there is a particle, so it cannot use "
                "sim.id, random numbers, grids or other particles; set it in a function",
                symbol->name->text);
    return true;
}
