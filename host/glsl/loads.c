#include "glsl/loads.h"

#include "glsl/syntax.h"

// For a particle that ends just before the token. False unless a field of it is named there.
static bool mark_member(Outline *outline, const Token *after) {
    if (!token_is(after, ".")) return false;
    for (uint32_t i = 0; i < outline->layout.count; i++)
        if (field_belongs_to(&outline->layout.fields[i], after[1].text))
            outline->is_copied[i] = true;
    return true;
}

// Whether the call is the whole first value of a local variable, as in `Particle q =
// motes_load(i);`.
static bool starts_a_variable(const Token *call, Span function) {
    if (!token_is(call - 1, "=") || !token_in(token_skip(call + 1), ", ;")) return false;
    const Token *before = call;
    while (before > function.first && !token_in(before - 1, "; { }")) before--;
    before += token_is(before, "const");
    if (!token_is(before, "Particle")) return false;
    while (before < call - 3) before = syntax_find(before + 1, call, ",");
    return before == call - 3;
}

// False if the particle goes somewhere that is not followed, such as into a helper.
static bool mark_call(Outline *outline, const Token *call, Span function) {
    if (!token_is(call + 1, "(")) return false;
    if (mark_member(outline, token_skip(call + 1))) return true;
    if (!starts_a_variable(call, function)) return false;
    for (const Token *token = call; token < function.end; token++) {
        bool is_read = token_is(token, call[-2].text) && !token_is(token - 1, ".") &&
                       !token_is(token + 1, "=");
        if (is_read && !mark_member(outline, token + 1)) return false;
    }
    return true;
}

void loads_find_fields(Outline *outline) {
    // Otherwise a pass reads its own particle from the copy too.
    bool is_known = !outline->neighbours && !outline->own_main;
    array_each (symbol, &outline->symbols)
        for (const Token *token = symbol->body.first; is_known && token < symbol->body.end; token++)
            if (token_is(token, "motes_load")) is_known = mark_call(outline, token, symbol->body);
    for (uint32_t i = 0; i < outline->layout.count; i++) outline->is_copied[i] |= !is_known;
}
